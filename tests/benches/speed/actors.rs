//! The least that scenes as actors could cost: a bare tokio task and a flume mailbox for each, and
//! a coordinator task that sends them their frames.

use std::{num::NonZero, thread};

use tokio::runtime::{Builder, Runtime};

pub(crate) struct Actors {
    runtime: Runtime,
    /// Each actor's mailbox, and the channel of their replies. `None` while the coordinator task
    /// has them.
    channels: Option<(Vec<flume::Sender<()>>, flume::Receiver<()>)>,
}

impl Actors {
    /// Starts one actor for each closure in `ticks`, which does that actor's work for a frame.
    /// Without `workers`, the runtime has as many threads as greenroom's has by default.
    pub(crate) fn start(
        workers: Option<usize>,
        ticks: impl Iterator<Item = impl FnMut() + Send + 'static>,
    ) -> Self {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let workers = workers.unwrap_or(cores + 2);
        let runtime = Builder::new_multi_thread().worker_threads(workers).build().unwrap();
        let (reply, replies) = flume::unbounded();
        let mailboxes = ticks.map(|mut tick| {
            let ((mailbox, messages), reply) = (flume::unbounded(), reply.clone());
            runtime.spawn(async move {
                while let Ok(()) = messages.recv_async().await {
                    tick();
                    reply.send(()).unwrap();
                }
            });
            mailbox
        });
        let channels = Some((mailboxes.collect(), replies));
        Self { runtime, channels }
    }

    pub(crate) fn step(&mut self, frames: u32) {
        let (mailboxes, replies) = self.channels.take().unwrap();
        let coordinator = self.runtime.spawn(async move {
            for _ in 0..frames {
                mailboxes.iter().for_each(|mailbox| mailbox.send(()).unwrap());
                for _ in &mailboxes {
                    replies.recv_async().await.unwrap();
                }
            }
            (mailboxes, replies)
        });
        self.channels = Some(self.runtime.block_on(coordinator).unwrap());
    }
}
