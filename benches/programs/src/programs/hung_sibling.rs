//! 100 pages a second arrive for four `fetch` threads, which need 10 ms each. One hangs for ever on the 30th page.
//! Right: the other three keep up, so no other spread of pages and no more workers gain anything. It is fair to name the hung worker.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [listen, fetch, index] = ["listen", "fetch", "index"].map(|id| run.operator(id));

    let (urls, for_fetch) = run.link(&listen, &fetch).crossbeam::<u64>(32);
    let (pages, for_index) = run.link(&fetch, &index).crossbeam::<u64>(32);
    thread(&listen, move || {
        let mut arrivals = Arrivals::per_second(100);
        for url in 0..u64::MAX {
            arrivals.wait();
            let _ = urls.send(url);
        }
    });
    for _ in 0..4 {
        let (for_fetch, pages) = (for_fetch.clone(), pages.clone());
        thread(&fetch, move || {
            for url in for_fetch {
                work(if url == 30 { 3_600_000 } else { 10 });
                let _ = pages.send(url);
            }
        });
    }
    thread(&index, move || {
        for _ in for_index {
            work(2);
            delivered(1);
        }
    });
}
