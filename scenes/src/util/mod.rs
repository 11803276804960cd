//! Small helpers that depend on nothing else in this crate.

mod catch_panic;
pub(crate) mod helpers;
mod ignored;
mod lerp;
mod lock;
pub mod math;
mod prefetch;
mod shared_code;

pub(crate) use catch_panic::resume_panic;
pub use catch_panic::{catch_panic, fault_of_fatal_panic};
pub use ignored::Ignored;
pub(crate) use ignored::{Sealed, impl_ignored};
pub use lerp::Lerp;
pub(crate) use lock::lock;
pub(crate) use prefetch::prefetch;
pub(crate) use shared_code::SharedCode;
