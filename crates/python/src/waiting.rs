//! Long work, done without the interpreter's lock and given up on Ctrl-C.

use std::cell::OnceCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use pyo3::prelude::*;

use crate::errors::{guarded, system_error};

/// The time between looks for a signal.
const TICK: Duration = Duration::from_millis(50);

/// How long interrupted work has to put its files in order. After that it is left to end by itself.
const GRACE: Duration = Duration::from_millis(600);

/// That of a main thread on Linux, where the command line does the same work.
const STACK: usize = 8 << 20;

thread_local! {
    /// The flag of the work that [`wait`] gave to this thread.
    static STOP: OnceCell<Arc<AtomicBool>> = const { OnceCell::new() };
}

/// Does `work` on another thread, and calls `on_tick` meanwhile. If that or a signal's handler raises, the flag that
/// `work` is given goes up.
pub(crate) fn watch<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(Arc<AtomicBool>) -> PyResult<T> + Send + 'static,
    on_tick: impl Fn(Python<'_>) -> PyResult<()> + Send,
) -> PyResult<T> {
    let (stop, (sender, receiver)) = (Arc::new(AtomicBool::new(false)), channel());
    let flag = stop.clone();
    std::thread::Builder::new().stack_size(STACK).spawn(move || drop(sender.send(guarded(|| work(flag)))))?;
    py.detach(move || {
        loop {
            match receiver.recv_timeout(TICK) {
                Ok(outcome) => return outcome,
                Err(RecvTimeoutError::Timeout) => {}
                Err(lost) => return Err(system_error(lost)),
            }
            if let Err(error) = Python::attach(|py| py.check_signals().and_then(|()| on_tick(py))) {
                stop.store(true, Ordering::Relaxed);
                drop(receiver.recv_timeout(GRACE));
                return Err(error);
            }
        }
    })
}

/// [`watch`], for work that has no progress to show. If it can stop early, it asks [`is_given_up`].
pub(crate) fn wait<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    let flagged = |stop| {
        STOP.with(|flag| _ = flag.set(stop));
        work()
    };
    watch(py, flagged, |_| Ok(()))
}

/// Whether nobody waits any longer for this thread's work.
pub(crate) fn is_given_up() -> bool {
    STOP.with(|flag| flag.get().is_some_and(|stop| stop.load(Ordering::Relaxed)))
}
