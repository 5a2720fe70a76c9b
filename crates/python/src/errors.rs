//! Rust's errors and panics as exceptions, and the way back for an exception from the user's own code.
//!
//! Work that calls the user's code stays on one thread. An exception from that code waits in [`RAISED`] while its text
//! travels up through the library, which adds the run that it came from.

use std::any::Any;
use std::cell::Cell;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use sidelong_algorithms::saved::SavedError;
use sidelong_eval::BuildError;

thread_local! {
    static RAISED: Cell<Option<PyErr>> = const { Cell::new(None) };
}

/// Keeps an exception for [`refused`] to raise again, and gives its text.
pub(crate) fn keep(error: PyErr) -> String {
    let text = error.to_string();
    RAISED.set(Some(error));
    text
}

/// The same, inside a trait's method that cannot fail. This unwinding prints nothing.
pub(crate) fn or_unwind<T>(outcome: PyResult<T>) -> T {
    outcome.unwrap_or_else(|error| resume_unwind(Box::new(BuildError::from(keep(error)))))
}

/// The kept exception, with what the library said of its place as a note.
pub(crate) fn kept(message: &str) -> Option<PyErr> {
    let error = RAISED.take()?;
    let place = message.strip_suffix(&error.to_string()).unwrap_or(message).trim_end_matches([':', ' ']);
    if !place.is_empty() {
        // An exception that will not take a note is still the one to raise.
        Python::attach(|py| drop(error.add_note(py, place)));
    }
    Some(error)
}

/// A `ValueError`, unless the cause is an exception that was kept.
pub(crate) fn refused(cause: impl Display) -> PyErr {
    let message = cause.to_string();
    kept(&message).unwrap_or_else(|| PyValueError::new_err(message))
}

pub(crate) fn not_saved(error: SavedError) -> PyErr {
    match error {
        SavedError::Io { ref cause, .. } => std::io::Error::new(cause.kind(), error.to_string()).into(),
        _ => refused(error),
    }
}

pub(crate) fn system_error(cause: impl Display) -> PyErr {
    PyOSError::new_err(cause.to_string())
}

/// Runs `work`, and lets no panic through.
#[inline]
pub(crate) fn guarded<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    RAISED.take();
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| Err(unwound(&*payload)))
}

#[cold]
fn unwound(payload: &(dyn Any + Send)) -> PyErr {
    let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
    our_fault(text.unwrap_or_default())
}

/// A `RuntimeError`, unless the cause is an exception that was kept.
pub(crate) fn our_fault(message: &str) -> PyErr {
    kept(message).unwrap_or_else(|| PyRuntimeError::new_err(format!("a fault in Sidelong itself: {message}")))
}
