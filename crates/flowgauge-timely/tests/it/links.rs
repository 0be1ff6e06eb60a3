//! Links from leaf to leaf, with their counts and backlogs.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use timely::container::CapacityContainerBuilder;
use timely::dataflow::InputHandleVec;
use timely::dataflow::channels::pact::Exchange as ByKey;
use timely::dataflow::operators::vec::Partition;
use timely::dataflow::operators::{Enter, Exchange, Leave, Operator, Probe};

use crate::program::{Numbers, Program, link_into, list, operator, pass, report_of};

/// Leads a stream through a random nest of regions and operators, which are named by their order.
fn wander<'scope>(
    mut numbers: Numbers<'scope>,
    depth: u32,
    seed: &mut u64,
    built: &mut u32,
) -> Numbers<'scope> {
    for _ in 0..3 {
        *seed = BuildHasherDefault::<DefaultHasher>::default().hash_one(*seed);
        match *seed % 4 {
            0 => {
                *built += 1;
                numbers = pass(numbers, &format!("n{built}"), || {});
            }
            1 | 2 if depth < 4 => {
                let outer = numbers.scope();
                numbers = outer.region(|inner| {
                    wander(numbers.enter(inner), depth + 1, seed, built).leave(outer)
                });
            }
            _ => {}
        }
    }
    numbers
}

#[test]
fn links_go_from_leaf_to_leaf_through_any_nest_of_scopes() {
    let mut longest = 0;
    for seed in 0..12 {
        let report = report_of(1, move |worker| {
            let mut input = InputHandleVec::new();
            worker.dataflow(|scope| {
                let (first, mut built) = (pass(input.to_stream(scope), "n0", || {}), 0);
                let numbers = wander(first, 0, &mut { seed }, &mut built);
                pass(numbers, &format!("n{}", built + 1), || {});
            });
            (0..7).for_each(|number| input.send(number));
        });
        let leaves = list(&report, "operators")
            .iter()
            .filter(|operator| operator["scopeSelf"] == false)
            .count();
        assert_eq!(list(&report, "links").len(), leaves - 1, "seed {seed}");
        for number in 1..leaves - 1 {
            let link = link_into(&report, &format!("n{number}"));
            assert_eq!(
                link["source"],
                operator(&report, &format!("n{}", number - 1))["id"],
                "seed {seed}"
            );
            assert_eq!(link["records"], 7, "seed {seed}");
        }
        longest = longest.max(leaves);
    }
    assert!(longest > 10);
}

#[test]
fn a_record_counts_once_however_many_links_or_workers_carry_it() {
    let report = report_of(3, |worker| {
        let mut input = InputHandleVec::new();
        worker.dataflow::<u64, _, _>(|scope| {
            let spread = input.to_stream(scope).exchange(|&number| number);
            pass(spread.clone(), "Copy", || {}).probe();
            let parts = spread.partition(2, |number| (u64::from(number < 100), number));
            for (part, name) in parts.into_iter().zip(["Large", "Small"]) {
                pass(part, name, || {}).probe();
            }
        });
        (0..1000).for_each(|number| input.send(number));
    });
    let counts = |name| {
        ["recordsIn", "recordsOut"].map(|count| operator(&report, name)[count].as_u64().unwrap())
    };
    assert_eq!(counts("Input"), [0, 3000]);
    assert_eq!(counts("Exchange"), [3000, 3000]);
    assert_eq!(counts("Partition"), [3000, 3000]);
    assert_eq!(counts("Small"), [300, 300]);
    assert_eq!(link_into(&report, "Exchange")["channels"], 9);
    assert_eq!(link_into(&report, "Copy")["channels"], 3);
    assert_eq!(link_into(&report, "Exchange")["discarded"], 0);
}

#[test]
fn unread_records_are_a_backlog_with_no_utilization() {
    let program = Program::start(2, |worker, computation, stage| {
        // The first worker sends before it can know that the second is in this process.
        if worker.index() == 1 {
            stage.block_through(0);
        }
        let _status = computation.attach(worker);
        let (mut input, reading) = (InputHandleVec::new(), stage.clone());
        let wake = worker.dataflow::<u64, _, _>(|scope| {
            let mut wake = None;
            input
                .to_stream(scope)
                .unary::<CapacityContainerBuilder<Vec<u64>>, _, _, _>(
                    ByKey::new(|&number: &u64| number),
                    "Lazy",
                    |_, info| {
                        wake = Some(scope.activator_for(info.address));
                        move |input, _| {
                            if !reading.is(1) {
                                input.for_each(|_, _| {});
                            }
                        }
                    },
                );
            wake.unwrap()
        });
        (0..500).for_each(|number| input.send(number));
        input.advance_to(1);
        stage.idle_through(1, worker);
        wake.activate();
        stage.idle_through(2, worker);
    });
    program.until(|status| link_into(status, "Lazy")["queued"] == 250);
    program.go_to(1);
    let status = program.until_verdict("stalled", "has unread input that holds the frontier at 0");
    assert_eq!(
        status["verdict"]["operators"][0],
        operator(&status, "Lazy")["id"]
    );
    let link = link_into(&status, "Lazy");
    assert_eq!(
        (&link["queued"], &link["unit"]),
        (&1000.into(), &"records".into())
    );
    assert!(link["utilization"].is_null() && link["peakUtilization"].is_null());

    program.go_to(2);
    program.until(|status| {
        link_into(status, "Lazy")["queued"] == 0 && operator(status, "Lazy")["recordsIn"] == 1000
    });
    program.report();
}
