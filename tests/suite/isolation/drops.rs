//! A `Drop` that panics is a fault of the scene that made the value, wherever it is dropped.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::assert_one_fault;
use crate::support::{Blank, InScene, Outcome, game};

#[derive(Clone, Serialize, Deserialize)]
struct Bomb {
    is_armed: bool,
}

const BOMB: Bomb = Bomb { is_armed: true };

impl Drop for Bomb {
    fn drop(&mut self) {
        assert!(!self.is_armed || std::thread::panicking(), "it went off");
    }
}

impl Scene for Bomb {
    const NAME: &str = "bomb";
}

/// Counts the bombs that it gets, and its updates.
#[derive(Default, Serialize, Deserialize)]
struct Receiver(u32, u32);

impl Scene for Receiver {
    const NAME: &str = "receiver";
    const POLICY: Policy = Policy::ALONGSIDE;

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|receiver, _, _: &Bomb| receiver.0 += 1);
    }

    fn update(&mut self, _: &mut Cx) {
        self.1 += 1;
    }
}

#[tokio::test]
async fn a_value_that_is_never_delivered_or_started_is_dropped_safely() -> Outcome {
    let actions: [fn(&mut Cx); 7] = [
        |cx| cx.stack.broadcast(BOMB),
        |cx| {
            let receiver = cx.stack.push(Receiver::default());
            cx.stack.send(receiver, BOMB);
            cx.stack.stop(receiver);
        },
        |cx| {
            cx.stack.pop_all();
            cx.stack.go(BOMB);
            cx.stack.go(Blank);
        },
        |cx| cx.stack.close_with(BOMB),
        |cx| {
            cx.stack.close();
            cx.stack.change(BOMB);
        },
        |cx| {
            cx.shared.update(|bomb: &mut Bomb| bomb.is_armed = true);
            cx.shared.update(|bomb: &mut Bomb| bomb.is_armed = false);
        },
        |cx| {
            cx.stack.with(Transition::fade(0.02)).push(Blank);
            cx.stack.change(BOMB);
        },
    ];
    for action in actions {
        let game = game().collect_faults().shared(Bomb { is_armed: false });
        let mut game = game.headless(Blank).await?;
        game.cx(action).await?;
        game.step(3).await?;
        assert_one_fault(&mut game, "blank", FaultKind::Panic, "it went off");
    }
    Ok(())
}

#[tokio::test]
async fn a_broadcast_is_its_senders_fault_and_costs_no_receiver_its_frame() -> Outcome {
    let mut game = game().workers(4).collect_faults().headless(Blank).await?;
    game.cx(|cx| {
        (0..4).for_each(|_| _ = cx.stack.push(Receiver::default()));
        cx.stack.broadcast(BOMB);
    })
    .await?;
    game.step(2).await?;
    assert_one_fault(&mut game, "blank", FaultKind::Panic, "it went off");
    for _ in 0..4 {
        let seen = |receiver: &mut Receiver, cx: &mut Cx| {
            cx.stack.close();
            (receiver.0, receiver.1)
        };
        assert_eq!(game.with(seen).await?, (1, 2));
    }
    Ok(())
}
