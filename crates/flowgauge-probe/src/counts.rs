//! Messages, records and bytes.

/// What has passed one end of a channel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Counts {
    pub messages: u64,
    pub records: u64,
    pub bytes: u64,
}
