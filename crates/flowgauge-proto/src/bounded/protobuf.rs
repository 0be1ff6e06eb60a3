//! Counts the rows of a protobuf message.

use prost::{
    Message, decode_length_delimiter,
    encoding::{DecodeContext, WireType, decode_key, skip_field},
};

use super::{Error, SHORTEST_ROW};
use crate::{IngestMessage, RunInfo, Sample, Topology};

/// A field that is a list of rows, or leads to one.
pub struct Field {
    number: u32,
    is_list: bool,
    inside: &'static [Field],
}

const fn list(number: u32, inside: &'static [Field]) -> Field {
    Field {
        number,
        is_list: true,
        inside,
    }
}

const fn one(number: u32, inside: &'static [Field]) -> Field {
    Field {
        number,
        is_list: false,
        inside,
    }
}

/// A message whose rows can be counted. A test holds each table to the `.proto` files.
pub trait Counted: Message + Default {
    /// Where its rows are.
    const FIELDS: &'static [Field];
}

impl Counted for RunInfo {
    const FIELDS: &'static [Field] = &[list(3, &[])]; // labels
}

impl Counted for Topology {
    const FIELDS: &'static [Field] = &[
        list(1, &[]), // scopes
        list(2, &[]), // operators
        list(3, &[]), // workers
        list(4, &[]), // links
        list(5, &[]), // channels
    ];
}

impl Counted for Sample {
    const FIELDS: &'static [Field] = &[
        list(7, &[]),                                            // channels
        list(6, &[list(9, &[]), list(10, &[])]),                 // workers, with their ports
        list(5, &[list(10, &[]), list(11, &[]), list(16, &[])]), // operators, with their gauges and waits
        list(8, &[]),                                            // lanes
        list(10, &[]),                                           // warnings
        list(11, &[]),                                           // refusals
        list(12, &[]),                                           // pools
        list(20, &[]),                                           // holds
        list(32, &[]),                                           // processes
        list(40, &[]),                                           // timings
        one(31, &[list(1, &[]), list(40, &[])]),                 // slow figures
    ];
}

impl Counted for IngestMessage {
    const FIELDS: &'static [Field] = &[
        one(1, &[one(1, RunInfo::FIELDS)]),
        one(2, Topology::FIELDS),
        one(3, Sample::FIELDS),
    ];
}

/// Decodes a message of at most `limit` rows.
pub fn decode<M: Counted>(bytes: &[u8], limit: usize) -> Result<M, Error> {
    check::<M>(bytes, limit)?;
    Ok(M::decode(bytes)?)
}

/// Refuses a message of more than `limit` rows. One that passes may still fail to decode.
pub fn check<M: Counted>(bytes: &[u8], limit: usize) -> Result<(), Error> {
    if bytes.len() / SHORTEST_ROW <= limit {
        return Ok(());
    }
    count(bytes, M::FIELDS, &mut 0, limit)
}

/// The lengths of the lists with these field numbers in an encoded message. Counting stops as soon
/// as one list is longer than its limit in `most`.
pub fn lengths<const N: usize>(
    mut bytes: &[u8],
    numbers: [u32; N],
    most: [usize; N],
) -> Result<[usize; N], Error> {
    let mut lengths = [0; N];
    while !bytes.is_empty() {
        let (number, wire_type) = decode_key(&mut bytes)?;
        skip_field(wire_type, number, &mut bytes, DecodeContext::default())?;
        if let Some(list) = numbers.iter().position(|&wanted| wanted == number) {
            lengths[list] += 1;
            if lengths[list] > most[list] {
                break;
            }
        }
    }
    Ok(lengths)
}

/// It recurses no deeper than the tables nest.
fn count(mut bytes: &[u8], fields: &[Field], rows: &mut usize, limit: usize) -> Result<(), Error> {
    while !bytes.is_empty() {
        let (number, wire_type) = decode_key(&mut bytes)?;
        let start = bytes;
        skip_field(wire_type, number, &mut bytes, DecodeContext::default())?;
        let Some(field) = fields.iter().find(|field| field.number == number) else {
            continue;
        };
        *rows += usize::from(field.is_list);
        if *rows > limit {
            return Err(Error::TooManyRows(limit));
        }
        if wire_type == WireType::LengthDelimited && !field.inside.is_empty() {
            let mut value = &start[..start.len() - bytes.len()];
            decode_length_delimiter(&mut value)?;
            count(value, field.inside, rows, limit)?;
        }
    }
    Ok(())
}
