//! One variant of the overhead benchmark, as a process that the driver in `benches/overhead` asks.
//!
//! The variant is the first argument. Each line of input gets one line of output:
//!
//! | Request | Answer |
//! |---|---|
//! | `CASE THREADS COUNT` | Nanoseconds for `COUNT` messages, polls or tasks, or `-` if the variant has no such case |
//! | `background` | The processor time of all threads but the measuring ones, so far |

mod cpu;
mod loads;
#[cfg(feature = "peers")]
mod peers;
mod polls;
mod race;
mod variants;

use std::io::BufRead;
use std::time::Duration;

use self::loads::Load;

/// Runs one case, or gives `None` if it has no such case.
type Variant = Box<dyn Fn(&str, Load<'static>) -> Option<Duration>>;

/// Answers requests until the input ends.
pub fn serve() {
    let name = std::env::args().nth(1).expect("the name of a variant");
    let variant = variants::named(&name);
    #[cfg(feature = "peers")]
    let variant = variant.or_else(|| peers::named(&name));
    let variant = variant.unwrap_or_else(|| panic!("this build has no variant {name}"));
    for line in std::io::stdin().lock().lines() {
        let line = line.expect("a request");
        let answer = match line.split(' ').collect::<Vec<_>>()[..] {
            ["background"] => Some(cpu::settled_background()),
            [case, threads, count] => {
                let number = |text: &str| text.parse().expect("a number");
                variant(case, Load::new(number(threads), number(count)))
            }
            _ => panic!("not a request: {line}"),
        };
        match answer {
            Some(time) => println!("{}", time.as_nanos()),
            None => println!("-"),
        }
    }
}
