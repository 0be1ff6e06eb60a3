use fastrand::Rng;
use serde_json::Value;

/// `None` if `bytes` are no JSON object.
pub(super) fn mutate(bytes: &[u8], random: &mut Rng) -> Option<Vec<u8>> {
    let mut root = Value::Object(serde_json::from_slice(bytes).ok()?);
    let mut texts = Vec::new();
    collect_texts(&root, &mut texts);
    change(&mut root, &texts, random);
    serde_json::to_vec(&root).ok()
}

/// Ids, kinds and states come from these, so that rows name each other in new ways.
fn collect_texts(value: &Value, texts: &mut Vec<String>) {
    match value {
        Value::String(text) if text.len() < 30 => texts.push(text.clone()),
        Value::Array(entries) => entries.iter().for_each(|entry| collect_texts(entry, texts)),
        Value::Object(members) => members.values().for_each(|one| collect_texts(one, texts)),
        _ => {}
    }
}

fn change(value: &mut Value, texts: &[String], random: &mut Rng) {
    let goes_deeper = random.u8(..10) > 0;
    match value {
        Value::Array(entries) => match random.choice(&mut *entries) {
            Some(entry) if goes_deeper => change(entry, texts, random),
            Some(_) => super::rearrange(entries, random),
            None => entries.push(serde_json::json!({})),
        },
        Value::Object(members) => {
            // The lists of rows hold most of the values, so they are chosen more often.
            let weight = |member: &Value| if member[0].is_object() { 8 } else { 1 };
            let keys = members.iter().flat_map(|(key, one)| vec![key; weight(one)]);
            match random.choice(keys.collect::<Vec<_>>()).cloned() {
                Some(key) if goes_deeper => change(&mut members[&key], texts, random),
                Some(key) => drop(members.remove(&key)),
                None => {}
            }
        }
        Value::Bool(flag) => *flag = !*flag,
        Value::Number(_) if !goes_deeper => *value = Value::Null,
        Value::Number(number) => {
            *value = match (number.as_u64(), number.as_f64()) {
                (Some(old), _) => super::number(old, random).into(),
                (None, old) => super::float(old.unwrap_or_default(), random).into(),
            }
        }
        Value::String(text) => {
            *text = match (text.parse(), random.choice(texts)) {
                (Ok(old), _) => super::number(old, random).to_string(),
                (_, Some(other)) if random.bool() => other.clone(),
                _ => super::text(random).to_owned(),
            }
        }
        Value::Null => {
            *value = match random.u8(..3) {
                0 => random.choice(texts).cloned().into(),
                1 => super::number(0, random).into(),
                _ => super::float(1.0, random).into(),
            }
        }
    }
}
