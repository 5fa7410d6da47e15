//! Access to single fields of the state by JSON Pointer, for the desync tools: to plant a fault in
//! a field, or to trace which rule writes it.

mod fault;
mod location;
mod trace;

pub(crate) use fault::PlantedFaults;
pub use location::FieldError;
pub use trace::LastWrite;
pub(crate) use trace::Trace;
