//! Shares a module's functions among threads.
//!
//! Each thread gets one run of functions, and the results are joined in order. So a stage gives the
//! same result for any number of threads, and its first error is that of the first function at fault.

use std::num::NonZero;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};
use std::{panic, thread};

/// In instructions. With fewer, starting a thread and joining its results cost more than it saves.
const LEAST_SHARE: usize = 40_000;
/// What a thread pays for each function of the module, in instructions: it has to know them all, and allocates for each
/// of its own. So a module of tiny functions is quicker on one thread, however large it is.
const COST_OF_FUNCTION: usize = 100;

/// How many threads a stage may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Threads {
    /// As many as there are cores, if the module is large enough.
    #[default]
    AllCores,
    /// This many, however small the module is.
    Exactly(usize),
}

impl Threads {
    pub const ONE: Self = Self::Exactly(1);

    /// Cuts a list into runs of about equal weight, one for each thread. A weight counts instructions.
    pub fn shares(self, weights: impl Iterator<Item = usize> + Clone) -> Vec<Range<usize>> {
        let total: usize = weights.clone().sum();
        let worth_sharing = total.saturating_sub(COST_OF_FUNCTION * weights.clone().count());
        let count = match self {
            Self::Exactly(count) => count,
            Self::AllCores if worth_sharing < 2 * LEAST_SHARE => 1,
            Self::AllCores => {
                let cores = thread::available_parallelism().map_or(1, NonZero::get);
                cores.min(worth_sharing / LEAST_SHARE)
            }
        };
        let mut shares = Vec::with_capacity(count);
        let mut current = 0..0;
        let mut before = 0;
        for weight in weights {
            // An item belongs to the share that its middle falls into.
            let middle = before + weight / 2;
            let is_full = middle * count > total * (shares.len() + 1);
            if is_full && !current.is_empty() {
                shares.push(current.clone());
                current.start = current.end;
            }
            current.end += 1;
            before += weight;
        }
        shares.push(current);
        shares
    }
}

/// Does `work` on each share, and gives the results in order. A single share starts no thread.
pub fn map<S: Send, R: Send>(shares: Vec<S>, work: impl Fn(S) -> R + Sync) -> Vec<R> {
    let mut others = shares.into_iter();
    let first = others.next();
    let (first, others) = beside(|| first.map(&work), others, &work);
    first.into_iter().chain(others).collect()
}

/// Runs `own` on this thread, while other threads do `work` on the shares.
pub fn beside<T, S: Send, R: Send>(
    own: impl FnOnce() -> T,
    shares: impl ExactSizeIterator<Item = S> + Send,
    work: impl Fn(S) -> R + Sync,
) -> (T, Vec<R>) {
    let count = shares.len();
    if count == 0 {
        return (own(), Vec::new());
    }
    let queue = Mutex::new(shares.enumerate());
    let take = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work_off = || -> Vec<(usize, R)> {
        let taken = std::iter::from_fn(take);
        taken.map(|(index, share)| (index, work(share))).collect()
    };
    thread::scope(|scope| {
        // The share of a thread that cannot be started stays in the queue for this one.
        let start = |_| thread::Builder::new().spawn_scoped(scope, work_off).ok();
        let others: Vec<_> = (0..count).filter_map(start).collect();
        let outcome = own();
        let mut results = work_off();
        for other in others {
            results.extend(other.join().unwrap_or_else(|bug| panic::resume_unwind(bug)));
        }
        results.sort_by_key(|&(index, _)| index);
        let in_order = results.into_iter().map(|(_, result)| result);
        (outcome, in_order.collect())
    })
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::{Driver, Options, Warning};

    #[test]
    fn shares_cover_the_list_and_weigh_alike() {
        let shares = |threads: Threads, weights: &[usize]| threads.shares(weights.iter().copied());
        assert_eq!(shares(Threads::Exactly(2), &[1, 1, 1, 3]), [0..3, 3..4]);
        assert_eq!(shares(Threads::Exactly(3), &[90, 1, 1]), [0..1, 1..2, 2..3]);
        assert_eq!(shares(Threads::Exactly(2), &[]).len(), 1);
        assert_eq!(shares(Threads::AllCores, &[1000; 10]).len(), 1);
        assert_eq!(shares(Threads::AllCores, &[10; 50_000]).len(), 1);
    }

    #[test]
    fn any_number_of_threads_gives_the_same_words_or_error() {
        let folders = ["llvm-fixtures", "lit-tests/normalize/Inputs/results"];
        let entries = folders.iter().flat_map(|path| fs::read_dir(path).unwrap());
        let mut translated = 0;
        for path in entries.map(|entry| entry.unwrap().path()) {
            let input = fs::read(&path).unwrap();
            // The second has the other kind of debug info, and refuses more.
            for options in [Options::new(), Options::new().driver(Driver::Mesa)] {
                let outcome = |count| {
                    let mut options = options.clone();
                    options.threads = Threads::Exactly(count);
                    format!("{:?}", crate::translate_with_warnings(&input, &options))
                };
                let alone = outcome(1);
                assert!(alone == outcome(2) && alone == outcome(7), "{path:?}");
                translated += usize::from(alone.starts_with("Ok"));
            }
        }
        assert!(translated > 100);
    }

    #[test]
    fn any_number_of_threads_gives_a_warning_its_first_place() {
        let function = |index| {
            let attachment = if index < 3 { "" } else { "!stall_enable !{}" };
            format!("define void @f{index}() {attachment} {{ ret void }}\n")
        };
        let functions: String = (0..8).map(function).collect();
        let text = format!("target triple = \"spir64\"\n{functions}");
        for count in [1, 2, 7] {
            let mut options = Options::new();
            options.threads = Threads::Exactly(count);
            let translated = crate::translate_with_warnings(text.as_bytes(), &options).unwrap();
            let symbols: Vec<_> = translated.warnings.iter().map(Warning::symbol).collect();
            assert_eq!(symbols, [Some("f3")]);
        }
    }
}
