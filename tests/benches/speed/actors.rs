//! The floor under scenes: a task and a flume mailbox each, and a coordinator task beside them.

use std::{num::NonZero, thread};

use tokio::runtime::{Builder, Runtime};

pub(crate) struct Actors {
    runtime: Runtime,
    /// None while the coordinator has them.
    ends: Option<(Vec<flume::Sender<()>>, flume::Receiver<()>)>,
}

impl Actors {
    /// Each of `ticks` is one actor's frame. The default number of workers is greenroom's.
    pub(crate) fn start(
        workers: Option<usize>,
        ticks: impl Iterator<Item = impl FnMut() + Send + 'static>,
    ) -> Self {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let workers = workers.unwrap_or(cores + 2);
        let runtime = Builder::new_multi_thread().worker_threads(workers).build().unwrap();
        let (reply, replies) = flume::unbounded();
        let mailboxes = ticks.map(|mut tick| {
            let ((mailbox, letters), reply) = (flume::unbounded(), reply.clone());
            runtime.spawn(async move {
                while let Ok(()) = letters.recv_async().await {
                    tick();
                    reply.send(()).unwrap();
                }
            });
            mailbox
        });
        let ends = Some((mailboxes.collect(), replies));
        Self { runtime, ends }
    }

    pub(crate) fn step(&mut self, frames: u32) {
        let (mailboxes, replies) = self.ends.take().unwrap();
        let coordinator = self.runtime.spawn(async move {
            for _ in 0..frames {
                mailboxes.iter().for_each(|mailbox| mailbox.send(()).unwrap());
                for _ in &mailboxes {
                    replies.recv_async().await.unwrap();
                }
            }
            (mailboxes, replies)
        });
        self.ends = Some(self.runtime.block_on(coordinator).unwrap());
    }
}
