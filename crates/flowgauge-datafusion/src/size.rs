//! The rows and bytes of a batch, in a time that does not grow with its rows.
//!
//! Arrow's own figure is that of the buffers, which it counts in full for each slice of them.

use datafusion::arrow::array::{Array, AsArray, RecordBatch};
use datafusion::arrow::datatypes::{ArrowNativeType, DataType};
use flowgauge::Size;

/// How many of a column's views stand for all of them.
const SAMPLED_VIEWS: usize = 16;
/// The longest value that a view holds in itself.
const INLINE_BYTES: usize = 12;

pub(crate) fn of(batch: &RecordBatch) -> Size {
    let bytes: usize = batch
        .columns()
        .iter()
        .map(|column| bytes(column.as_ref()))
        .sum();
    Size::new(batch.num_rows() as u64, bytes as u64)
}

fn bytes(column: &dyn Array) -> usize {
    if let Some(width) = column.data_type().primitive_width() {
        return width * column.len();
    }
    let known = match column.data_type() {
        DataType::Boolean => Some(column.len().div_ceil(8)),
        DataType::Utf8 => column
            .as_string_opt::<i32>()
            .map(|text| spanned(text.value_offsets())),
        DataType::LargeUtf8 => column
            .as_string_opt::<i64>()
            .map(|text| spanned(text.value_offsets())),
        DataType::Utf8View => column.as_string_view_opt().map(|text| viewed(text.views())),
        DataType::BinaryView => column
            .as_binary_view_opt()
            .map(|binary| viewed(binary.views())),
        DataType::Dictionary(..) => column
            .as_any_dictionary_opt()
            .map(|coded| bytes(coded.keys())),
        DataType::Struct(_) => column.as_struct_opt().map(|fields| {
            fields
                .columns()
                .iter()
                .map(|field| bytes(field.as_ref()))
                .sum()
        }),
        DataType::List(_) => column
            .as_list_opt::<i32>()
            .map(|lists| listed(lists.value_offsets(), lists.values())),
        DataType::LargeList(_) => column
            .as_list_opt::<i64>()
            .map(|lists| listed(lists.value_offsets(), lists.values())),
        DataType::Map(..) => column
            .as_map_opt()
            .map(|maps| listed(maps.value_offsets(), maps.entries())),
        _ => None,
    };
    known.unwrap_or_else(|| column.to_data().get_slice_memory_size().unwrap_or_default())
}

/// The first item that `offsets` cover, and how many they do.
fn covered<T: ArrowNativeType>(offsets: &[T]) -> (usize, usize) {
    match offsets {
        [first, .., last] => (
            first.as_usize(),
            last.as_usize().saturating_sub(first.as_usize()),
        ),
        _ => (0, 0),
    }
}

fn spanned<T: ArrowNativeType>(offsets: &[T]) -> usize {
    size_of_val(offsets) + covered(offsets).1
}

fn listed<T: ArrowNativeType>(offsets: &[T], items: &dyn Array) -> usize {
    let (first, count) = covered(offsets);
    size_of_val(offsets) + bytes(items.slice(first, count).as_ref())
}

fn viewed(views: &[u128]) -> usize {
    let sample = views
        .iter()
        .step_by(views.len().div_ceil(SAMPLED_VIEWS).max(1));
    let sampled = sample.len().max(1);
    // A view's lowest 32 bits are the length of its value.
    let outside: usize = sample
        .map(|&view| view as u32 as usize)
        .filter(|&length| length > INLINE_BYTES)
        .sum();
    size_of_val(views) + outside * views.len() / sampled
}
