use fastrand::Rng;
use prost::encoding::{WireType, decode_key, decode_varint, encode_key, encode_varint};

#[derive(Clone)]
enum Value {
    Number(u64),
    Float(f64),
    Bytes(Vec<u8>),
}

/// `None` if `bytes` are no message. A text that looks like one is changed as one.
pub(super) fn mutate(bytes: &[u8], random: &mut Rng) -> Option<Vec<u8>> {
    let mut fields = parse(bytes)?;
    match random.u8(..12) {
        choice if choice < 2 || fields.is_empty() => {
            let value = match random.u8(..4) {
                0 => Value::Bytes(Vec::new()),
                _ => Value::Number(super::number(0, random)),
            };
            let highest = [8, 13, 30][random.usize(..3)];
            fields.push((random.u32(1..=highest), value));
        }
        2 => super::rearrange(&mut fields, random),
        _ => match random.choice(&mut fields)? {
            (_, Value::Number(number)) => *number = super::number(*number, random),
            (_, Value::Float(float)) => *float = super::float(*float, random),
            (_, Value::Bytes(bytes)) => *bytes = super::value(bytes, random),
        },
    }
    Some(encode(fields))
}

fn parse(mut bytes: &[u8]) -> Option<Vec<(u32, Value)>> {
    let mut fields = Vec::new();
    while !bytes.is_empty() {
        let (number, wire_type) = decode_key(&mut bytes).ok()?;
        let value = match wire_type {
            WireType::Varint => Value::Number(decode_varint(&mut bytes).ok()?),
            WireType::SixtyFourBit => {
                Value::Float(f64::from_le_bytes(*bytes.split_off(..8)?.first_chunk()?))
            }
            WireType::LengthDelimited => {
                let length = decode_varint(&mut bytes).ok()? as usize;
                Value::Bytes(bytes.split_off(..length)?.to_vec())
            }
            _ => return None,
        };
        fields.push((number, value));
    }
    Some(fields)
}

fn encode(fields: Vec<(u32, Value)>) -> Vec<u8> {
    let mut encoded = Vec::new();
    for (number, value) in fields {
        match value {
            Value::Number(value) => {
                encode_key(number, WireType::Varint, &mut encoded);
                encode_varint(value, &mut encoded);
            }
            Value::Float(value) => prost::encoding::double::encode(number, &value, &mut encoded),
            Value::Bytes(value) => prost::encoding::bytes::encode(number, &value, &mut encoded),
        }
    }
    encoded
}
