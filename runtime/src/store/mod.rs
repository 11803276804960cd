//! Saves and keyed data on a [`Storage`](crate::Storage), read and written away from the frame.

mod backups;
#[cfg(test)]
mod crash_tests;
mod job;
mod keys;
mod operations;
mod thread;

pub(crate) use self::{
    job::{StoreJob, StoreWork},
    keys::escape as escape_file_name,
    thread::StoreThread,
};
