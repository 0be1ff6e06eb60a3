use std::{path::Path, sync::LazyLock};

use fastrand::Rng;
use flowgauge_report::report::decode_text;

use crate::{Target, mutate, options::WorkerCount, scenario::Scenario, seeds};

/// A scenario file: read, checked, and given other worker counts.
pub const SCENARIO: Target = Target {
    read,
    seeds: || &SEEDS,
    mutate,
    repair: |_| {},
};

static SEEDS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(seeds::scenarios);

fn parse(bytes: &[u8]) -> anyhow::Result<Scenario> {
    Scenario::parse(bytes, Path::new("plan.toml"))
}

fn read(input: &[u8]) -> bool {
    let scenario = match parse(input) {
        Ok(scenario) => scenario,
        Err(error) => {
            assert!(error.to_string().starts_with("plan.toml, line "), "{error}");
            return false;
        }
    };
    is_safe_to_simulate(&scenario);
    for workers in [1, 3, u32::MAX] {
        let operator = scenario.operators[0].id.clone();
        if let Ok(changed) = scenario.with_workers(&[WorkerCount { operator, workers }]) {
            is_safe_to_simulate(&changed);
        }
    }
    let text = decode_text(input).unwrap().replace("\r\n", "\n");
    let from_powershell = format!("\u{feff}{}", text.replace(['\r', '\n'], "\r\n"));
    let units = from_powershell.encode_utf16().flat_map(u16::to_le_bytes);
    assert_eq!(parse(&units.collect::<Vec<_>>()).unwrap(), scenario);
    true
}

/// What the simulation takes for granted.
fn is_safe_to_simulate(scenario: &Scenario) {
    let is_amount = |amount: &f64| (0.0..=1e9).contains(amount);
    let operators = &scenario.operators;
    assert!(operators.iter().any(|operator| operator.is_source));
    assert!(operators.iter().map(|one| one.workers).sum::<u32>() <= 10_000);
    for operator in operators {
        assert!(operator.workers > 0 && is_amount(&operator.selectivity));
        assert!(operator.changes.is_sorted_by_key(|change| change.at));
        let changed = operator.changes.iter().filter_map(|change| change.rate);
        let mut rates = changed.chain(operator.rate);
        assert!(rates.all(|rate| operator.is_source && is_amount(&rate)));
    }
    let mut channels = 0;
    for link in &scenario.links {
        let (source, target) = (&operators[link.from], &operators[link.to]);
        channels += source.workers * target.workers;
        assert!(link.credit > 0 && !target.is_source && channels <= 250_000);
        if let Some(weights) = &link.weights {
            assert_eq!(weights.len(), target.workers as usize);
            assert!(weights.iter().all(is_amount) && weights.iter().sum::<f64>() > 0.0);
        }
    }
}

/// Moves whole lines, and leaves the rest to libFuzzer, which is good at short texts.
fn mutate(input: &[u8], random: &mut Rng) -> Option<Vec<u8>> {
    fn lines(text: &[u8]) -> Vec<&[u8]> {
        text.split(|&byte| byte == b'\n').collect()
    }
    let mut own = lines(input);
    match random.u8(..6) {
        0 => mutate::rearrange(&mut own, random),
        1 => {
            let other = lines(random.choice(&*SEEDS)?);
            own.insert(random.usize(..=own.len()), random.choice(other)?);
        }
        _ => return None,
    }
    Some(own.join(&b'\n'))
}
