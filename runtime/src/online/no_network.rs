//! What stands for the network without the `online` feature: a connection that never opens.

use std::time::Duration;

use greenroom_protocol::{Ticks, online::Connect};

use super::news::{Ending, News};
use crate::{assets::Sources, config::Config, format::Check, input::PackedInput};

#[derive(Default)]
pub(crate) struct NetworkOptions {}

pub(crate) enum Connection {}

impl Connection {
    pub(crate) fn open(_: Connect, _: &Config, _: u64, _: &NetworkOptions) -> Result<Self, Ending> {
        Err(Ending::failed("this build cannot play online. Turn on greenroom's `online` feature."))
    }

    pub(crate) fn update(
        &mut self,
        _: Ticks,
        _: &Sources,
        _: &mut dyn FnMut() -> Vec<PackedInput>,
    ) -> News {
        match *self {}
    }

    pub(crate) fn add_checks(&mut self, _: u32, _: &[Check]) {
        match *self {}
    }

    pub(crate) fn confirmed_by_all(&self) -> Option<u32> {
        match *self {}
    }

    pub(crate) fn verified(&self) -> u32 {
        match *self {}
    }

    pub(crate) fn has_desync(&self) -> bool {
        match *self {}
    }

    pub(crate) fn ping(&self) -> Option<Duration> {
        match *self {}
    }

    pub(crate) fn is_simulated(&self) -> bool {
        match *self {}
    }

    pub(crate) fn close(self) {
        match self {}
    }
}
