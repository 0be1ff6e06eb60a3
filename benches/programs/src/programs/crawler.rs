//! Pages go from `frontier` to `fetch` to `parse`, and the links found go back without bound. They pile up before `frontier`.
//! Right: `fetch` is the limit, and 6 workers in place of 2 give 3×. The cycle is no deadlock. Knobs: `workers`, `parsers`.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [frontier, fetch, parse] = ["frontier", "fetch", "parse"].map(|id| run.operator(id));
    let (addresses, for_fetch) = run.link(&frontier, &fetch).crossbeam::<u64>(8);
    let (pages, for_parse) = run.link(&fetch, &parse).crossbeam::<u64>(8);
    let (found, for_frontier) = run.link(&parse, &frontier).crossbeam_unbounded::<u64>();
    let _ = found.send(0);
    thread(&frontier, move || {
        let mut seen = std::collections::HashSet::new();
        for address in for_frontier {
            if seen.insert(address) {
                let _ = addresses.send(address);
            }
        }
    });
    for _ in 0..knob("workers", 2) {
        let (for_fetch, pages) = (for_fetch.clone(), pages.clone());
        thread(&fetch, move || {
            for address in for_fetch {
                work(40);
                let _ = pages.send(address);
            }
        });
    }
    for _ in 0..knob("parsers", 1) {
        let (for_parse, found) = (for_parse.clone(), found.clone());
        thread(&parse, move || {
            for page in for_parse {
                work(3);
                // Each page links to the home page and to three new ones.
                for address in [0, 3 * page + 1, 3 * page + 2, 3 * page + 3] {
                    let _ = found.send(address);
                }
                delivered(1);
            }
        });
    }
}
