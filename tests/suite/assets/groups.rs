//! Waiting for several assets and tasks as one.

use greenroom::{GroupLoaded, prelude::*};
use serde::{Deserialize, Serialize};

use crate::support::{Outcome, game};

#[derive(Default, Serialize, Deserialize)]
struct Loading(Vec<String>);

impl Scene for Loading {
    const NAME: &str = "loading";

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|it, _, answer: &u32| it.0.push(answer.to_string()));
        wire.on(|it, _, group: &GroupLoaded| it.0.push(format!("{} {}", group.name, group.failed)));
    }
}

async fn after_a_frame(game: &mut Headless) -> Result<(Vec<String>, f32), Error> {
    game.step(1).await?;
    game.with(|it: &mut Loading, cx| (std::mem::take(&mut it.0), cx.group_progress("level"))).await
}

#[tokio::test]
async fn a_group_has_one_progress_and_one_event_after_those_of_its_parts() -> Outcome {
    #[derive(Deserialize)]
    struct OnlyRead(u8);

    let mut game = game().embed("a.json", b"3").patience(0.2).headless(Loading::default()).await?;
    let (open, gate) = flume::bounded(1);
    let file = game.with(|_: &mut Loading, cx| {
        cx.load_group("level", |cx| {
            cx.tasks.spawn(async move { gate.recv_async().await.unwrap_or(0_u32) });
            cx.assets.json("a.json")
        })
    });
    let file = file.await?;
    assert_eq!(after_a_frame(&mut game).await?, (vec![], 0.5));
    open.send(7).unwrap();
    let mut heard = Vec::new();
    while heard.is_empty() {
        heard = after_a_frame(&mut game).await?.0;
    }
    assert_eq!(heard, ["7", "level false"]);
    assert_eq!(
        game.with(move |_: &mut Loading, cx| cx.assets.parse::<OnlyRead>(&file).unwrap().0).await?,
        3
    );
    Ok(())
}

#[tokio::test]
async fn a_group_is_saved_and_says_if_a_part_failed() -> Outcome {
    let mut game = game().scene::<Loading>().collect_faults().headless(Loading::default()).await?;
    game.with(|_: &mut Loading, cx| {
        cx.load_group("empty", |_| ());
        cx.load_group("level", |cx| cx.assets.bytes("gone"));
    })
    .await?;
    game.save("slot").await?;
    game.load("slot").await?;
    game.step(1).await?;
    assert_eq!(
        after_a_frame(&mut game).await?,
        (vec!["empty false".into(), "level true".into()], 1.0)
    );
    Ok(())
}
