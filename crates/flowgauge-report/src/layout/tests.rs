use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn flat(operators: usize, links: impl IntoIterator<Item = (usize, usize)>) -> Shape {
    Shape {
        scopes: Vec::new(),
        operators: vec![None; operators],
        links: links.into_iter().collect(),
    }
}

fn opened(shape: &Shape) -> Layout {
    Layouter::default().layout(shape, |_| true)
}

fn bounds_of(layout: &Layout, item: Item) -> Rect {
    let node = layout.nodes.iter().find(|node| node.item == item);
    node.expect("the item is drawn").bounds
}

fn overlap(a: Rect, b: Rect) -> bool {
    a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height
}

fn contains(outer: Rect, inner: Rect) -> bool {
    outer.x <= inner.x
        && outer.y <= inner.y
        && inner.x + inner.width <= outer.x + outer.width
        && inner.y + inner.height <= outer.y + outer.height
}

/// No line passes through a solid box, and each runs from its source's right to its target's left.
fn assert_routed(layout: &Layout) {
    for route in &layout.routes {
        let source = layout.nodes[route.source].bounds;
        assert_eq!(route.points[0].x, source.x + source.width);
        let tip = route.points.last().unwrap();
        assert_eq!(tip.x, layout.nodes[route.target].bounds.x);
        for pair in route.points.windows(2) {
            let stretch = Rect {
                x: pair[0].x.min(pair[1].x),
                y: pair[0].y.min(pair[1].y),
                width: (pair[0].x - pair[1].x).abs(),
                height: (pair[0].y - pair[1].y).abs(),
            };
            for node in &layout.nodes {
                let solid = !matches!(node.item, Item::OpenScope(_));
                assert!(
                    !(solid && overlap(stretch, node.bounds)),
                    "{route:?} {node:?}"
                );
            }
        }
    }
}

#[test]
fn a_chain_is_one_level_row() {
    let layout = opened(&flat(3, [(0, 1), (1, 2)]));
    let [a, b, c] = [0, 1, 2].map(|index| layout.nodes[index].bounds);
    assert!(a.x < b.x && b.x < c.x);
    assert!(a.y == b.y && b.y == c.y);
    assert_eq!(layout.routes[0].svg_path(), "M232 82H336");
}

#[test]
fn a_diamond_is_balanced_with_the_first_branch_on_top() {
    let layout = opened(&flat(4, [(0, 1), (0, 2), (1, 3), (2, 3)]));
    let [read, left, right, join] = [0, 1, 2, 3].map(|index| layout.nodes[index].bounds.y);
    assert!(left < right);
    assert_eq!((read, join), (left.midpoint(right), left.midpoint(right)));
}

#[test]
fn a_side_input_sits_next_to_what_it_feeds() {
    let layout = opened(&flat(5, [(0, 1), (1, 2), (2, 3), (4, 3)]));
    assert_eq!(layout.nodes[4].bounds.x, layout.nodes[2].bounds.x);
}

#[test]
fn only_the_feedback_edge_of_a_cycle_and_a_self_loop_point_back() {
    let layout = opened(&flat(4, [(2, 1), (0, 1), (1, 2), (2, 3), (3, 3)]));
    let points_back = |route: &Route| route.points[0].x > route.points.last().unwrap().x;
    let back: Vec<bool> = layout.routes.iter().map(points_back).collect();
    assert_eq!(back, [true, false, false, false, true]);
    assert_routed(&layout);
}

#[test]
fn links_to_two_ports_of_one_operator_are_drawn_apart() {
    let layout = opened(&flat(2, [(0, 1), (0, 1)]));
    assert!(layout.routes[1].label.y - layout.routes[0].label.y >= 20);
}

#[test]
fn a_closed_scope_bundles_the_links_that_cross_it_and_hides_the_rest() {
    let shape = Shape {
        scopes: vec![None, Some(0)],
        operators: vec![None, Some(0), Some(1)],
        links: vec![(0, 1), (1, 2), (0, 2)],
    };
    let layout = Layouter::default().layout(&shape, |scope| scope == 1);
    let items: Vec<Item> = layout.nodes.iter().map(|node| node.item).collect();
    assert_eq!(items, [Item::ClosedScope(0), Item::Operator(0)]);
    assert_eq!(layout.routes.len(), 1);
    assert_eq!(layout.routes[0].links, [0, 2]);
}

#[test]
fn operators_without_links_fill_a_screen_and_not_a_column() {
    let layout = opened(&flat(400, []));
    assert!((1..3).contains(&(layout.width / layout.height)));
}

#[test]
fn references_to_nothing_are_ignored() {
    let shape = Shape {
        scopes: vec![Some(0), Some(9)],
        operators: vec![Some(7)],
        links: vec![(0, 5)],
    };
    let layout = opened(&shape);
    assert_eq!((layout.nodes.len(), layout.routes.len()), (3, 0));
    assert_eq!(opened(&Shape::default()), Layout::default());
}

#[test]
fn scopes_of_one_shape_are_solved_once() {
    let shape = Shape {
        scopes: vec![None; 50],
        operators: (0..100).map(|index| Some(index / 2)).collect(),
        links: (0..50).map(|scope| (2 * scope, 2 * scope + 1)).collect(),
    };
    let mut layouter = Layouter::default();
    layouter.layout(&shape, |_| true);
    assert_eq!(layouter.solved.len(), 2);
}

#[test]
fn huge_graphs_need_little_stack_and_linear_room() {
    const COUNT: usize = 50_000;
    let chain = || (1..COUNT).map(|index| (index - 1, index));
    let shapes = [
        flat(COUNT, chain().chain([(COUNT - 1, 0)])),
        flat(COUNT, (1..COUNT).map(|index| (0, index))),
        flat(COUNT, chain().chain((2..COUNT).map(|index| (0, index)))),
        Shape {
            scopes: (0..COUNT).map(|index| index.checked_sub(1)).collect(),
            operators: (0..COUNT).map(Some).collect(),
            links: chain().collect(),
        },
    ];
    let work = move || {
        for shape in shapes {
            let layout = opened(&shape);
            let points: usize = layout.routes.iter().map(|route| route.points.len()).sum();
            assert!((1..20 * COUNT).contains(&points), "{points} points");
        }
    };
    let thread = std::thread::Builder::new().stack_size(256 * 1024);
    thread.spawn(work).unwrap().join().unwrap();
}

#[test]
fn a_graph_too_large_for_the_library_is_still_routed() {
    let links =
        (20..400).flat_map(|index| [(index - 20, index), ((index * 7) % 20, index % 60 + 20)]);
    let layout = opened(&flat(400, links));
    assert_routed(&layout);
    for (index, a) in layout.nodes.iter().enumerate() {
        assert!(
            layout.nodes[..index]
                .iter()
                .all(|b| !overlap(a.bounds, b.bounds))
        );
    }
}

fn shapes() -> impl Strategy<Value = Shape> {
    (0..6_usize, 1..30_usize).prop_flat_map(|(scopes, operators)| {
        let scope = || proptest::option::of(0..scopes + 1);
        (
            proptest::collection::vec(scope(), scopes),
            proptest::collection::vec(scope(), operators),
            proptest::collection::vec((0..operators, 0..operators), 0..40),
        )
            .prop_map(|(scopes, operators, mut links)| {
                links.sort_unstable();
                links.dedup();
                Shape {
                    scopes,
                    operators,
                    links,
                }
            })
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_shape_is_drawn_whole_apart_and_the_same_each_time(shape in shapes()) {
        let layout = opened(&shape);
        prop_assert_eq!(&layout, &opened(&shape));
        prop_assert_eq!(layout.routes.len(), shape.links.len());
        assert_routed(&layout);
        let all = Rect { x: 0, y: 0, width: layout.width, height: layout.height };
        for (index, node) in layout.nodes.iter().enumerate() {
            prop_assert!(contains(all, node.bounds));
            for earlier in &layout.nodes[..index] {
                let framed = matches!(earlier.item, Item::OpenScope(_))
                    && contains(earlier.bounds, node.bounds);
                prop_assert!(framed || !overlap(earlier.bounds, node.bounds));
            }
        }
        for (operator, scope) in shape.operators.iter().enumerate() {
            if let Some(scope) = scope.filter(|&scope| scope < shape.scopes.len()) {
                let frame = bounds_of(&layout, Item::OpenScope(scope));
                prop_assert!(contains(frame, bounds_of(&layout, Item::Operator(operator))));
            }
        }
    }
}
