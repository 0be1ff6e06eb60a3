//! The order and the height of the vertices within each column.

use rust_sugiyama::configure::Config;

use super::rank::postorder;

/// `rust-sugiyama` recurses over its input and takes more than linear time, so it is given no more
/// vertices than this, and twice as many edges. Larger graphs are placed by [`sweep`].
const LIBRARY_LIMIT: usize = 250;
const SWEEPS: usize = 3;

/// A box, or a place where a line crosses a column.
#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub column: usize,
    /// The height that it needs, its share of the gaps to its neighbours included.
    pub extent: i32,
}

/// The middle of each vertex of a connected graph whose edges all lead right. No two in one column
/// overlap.
pub(super) fn middles(vertices: &[Vertex], edges: &[(usize, usize)]) -> Vec<f64> {
    let count = vertices.iter().map(|vertex| vertex.column + 1).max();
    let mut columns = vec![Vec::new(); count.unwrap_or(0)];
    for (index, vertex) in vertices.iter().enumerate() {
        columns[vertex.column].push(index);
    }
    if columns.iter().all(|column| column.len() <= 1) {
        return vec![0.0; vertices.len()];
    }
    let Some(mut middles) = from_library(vertices, edges) else {
        return sweep(vertices, edges, &mut columns);
    };
    // The library's compaction can leave vertices of unequal sizes overlapping.
    for column in &mut columns {
        separate(vertices, column, &mut middles);
    }
    middles
}

fn from_library(vertices: &[Vertex], edges: &[(usize, usize)]) -> Option<Vec<f64>> {
    // The library ranks by itself. It arrives at our columns if no edge skips one.
    let skips = |&(from, to): &(usize, usize)| vertices[from].column + 1 != vertices[to].column;
    if vertices.len() > LIBRARY_LIMIT || edges.len() > 2 * LIBRARY_LIMIT || edges.iter().any(skips)
    {
        return None;
    }
    // It draws from top to bottom, so its width is our height.
    let sizes: Vec<_> = (0..)
        .zip(vertices)
        .map(|(index, vertex)| (index, (f64::from(vertex.extent), 1.0)))
        .collect();
    // It visits the edge that was added last first, and the one declared first belongs on top.
    let edges: Vec<_> = edges
        .iter()
        .rev()
        .map(|&(from, to)| (from as u32, to as u32))
        .collect();
    let config = Config {
        vertex_spacing: 0.0,
        ..Config::default()
    };
    let parts = std::panic::catch_unwind(|| {
        rust_sugiyama::from_vertices_and_edges(&sizes, &edges, &config)
    });
    let mut middles = vec![f64::NAN; vertices.len()];
    for (index, (across, _)) in parts.ok()?.into_iter().flat_map(|part| part.0) {
        *middles.get_mut(index)? = across;
    }
    let usable = middles.iter().all(|middle| middle.is_finite());
    usable.then_some(middles)
}

/// Moves each vertex towards the mean of its neighbours, a column at a time, there and back.
fn sweep(vertices: &[Vertex], edges: &[(usize, usize)], columns: &mut [Vec<usize>]) -> Vec<f64> {
    let mut before = vec![Vec::new(); vertices.len()];
    let mut after = vec![Vec::new(); vertices.len()];
    for &(from, to) in edges {
        after[from].push(to);
        before[to].push(from);
    }
    // A depth-first order draws any tree without crossings, which makes it a good start.
    let mut visit = vec![0; vertices.len()];
    for (position, vertex) in postorder(&after, 0..vertices.len()).into_iter().enumerate() {
        visit[vertex] = position;
    }
    let mut middles = vec![0.0; vertices.len()];
    for column in columns.iter_mut() {
        column.sort_unstable_by_key(|&vertex| visit[vertex]);
        separate(vertices, column, &mut middles);
    }
    let mut follow = |column: &mut Vec<usize>, neighbours: &[Vec<usize>]| {
        for &vertex in column.iter() {
            let neighbours = &neighbours[vertex];
            if !neighbours.is_empty() {
                let sum: f64 = neighbours.iter().map(|&other| middles[other]).sum();
                middles[vertex] = sum / neighbours.len() as f64;
            }
        }
        separate(vertices, column, &mut middles);
    };
    for _ in 0..SWEEPS {
        for column in columns.iter_mut() {
            follow(column, &before);
        }
        for column in columns.iter_mut().rev() {
            follow(column, &after);
        }
    }
    middles
}

/// Sorts a column by height and moves its vertices as little as it takes to part them, by pooling
/// adjacent violators.
fn separate(vertices: &[Vertex], column: &mut [usize], middles: &mut [f64]) {
    column.sort_by(|&upper, &lower| middles[upper].total_cmp(&middles[lower]));
    // Each pool is a run of touching vertices: the sum of their shifts from a tight stack, and
    // their number.
    let mut pools: Vec<(f64, usize)> = Vec::new();
    let mut top = 0.0;
    for &vertex in column.iter() {
        let extent = f64::from(vertices[vertex].extent);
        let stacked = top + extent / 2.0;
        top += extent;
        let (mut sum, mut count) = (middles[vertex] - stacked, 1);
        middles[vertex] = stacked;
        while let Some(&(above_sum, above_count)) = pools.last()
            && above_sum / above_count as f64 > sum / count as f64
        {
            pools.pop();
            sum += above_sum;
            count += above_count;
        }
        pools.push((sum, count));
    }
    let mut members = column.iter();
    for (sum, count) in pools {
        for &vertex in members.by_ref().take(count) {
            middles[vertex] += sum / count as f64;
        }
    }
}
