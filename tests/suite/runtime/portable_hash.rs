//! What differs between runs, processors or machines does not reach the state hash.
#![expect(clippy::disallowed_types, reason = "games hold hash sets, so these tests do")]

use std::collections::HashSet;

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::{Outcome, game};

#[derive(Serialize, Deserialize)]
struct Holder<T>(T);

impl<T: Data> Scene for Holder<T> {
    const NAME: &str = "holder";
}

async fn hash_of<T: Data>(value: T) -> Result<u64, Error> {
    game().headless(Holder(value)).await?.state_hash().await
}

#[tokio::test]
async fn the_hash_ignores_the_sign_of_zero_and_which_nan_it_is_and_a_save_keeps_them() -> Outcome {
    let plain = (0.0_f32, 0.0_f64, f32::NAN, Some(f64::NAN), 1.0_f32);
    let odd = (-0.0_f32, -0.0_f64, f32::from_bits(0xffc0_0001), Some(-f64::NAN), 1.0_f32);
    assert_eq!(hash_of(odd).await?, hash_of(plain).await?);
    assert_ne!(hash_of((odd.0, odd.1, odd.2, odd.3, -1.0_f32)).await?, hash_of(plain).await?);
    assert_ne!(hash_of(f32::NAN).await?, hash_of(f32::INFINITY).await?);

    type Floats = Holder<(f32, f32)>;
    let mut game = game().scene::<Floats>().headless(Holder((odd.0, odd.2))).await?;
    game.save("odd").await?;
    game.load("odd").await?;
    let bits = game.with(|Holder((a, b)): &mut Floats, _| [a.to_bits(), b.to_bits()]).await?;
    assert_eq!(bits, [0x8000_0000, 0xffc0_0001]);
    Ok(())
}

type Sets = Vec<HashSet<(String, u32)>>;

fn sets(count: u32) -> Sets {
    vec![(0..count).map(|it| (it.to_string(), it)).collect(), HashSet::new()]
}

#[tokio::test]
async fn a_hash_set_hashes_by_its_contents_and_saves_and_replays() -> Outcome {
    assert_eq!(hash_of(sets(30)).await?, hash_of(sets(30)).await?);
    assert_ne!(hash_of(sets(30)).await?, hash_of(sets(31)).await?);
    assert_ne!(hash_of(vec![1, 2]).await?, hash_of(vec![2, 1]).await?, "a list's order counts");

    let folder = tempfile::tempdir().unwrap();
    let (file, game) = (folder.path().join("replay"), || game().scene::<Holder<Sets>>());
    let mut recorded = game().verify_saves().record(&file).headless(Holder(sets(30))).await?;
    recorded.save("sets").await?;
    recorded.load("sets").await?;
    recorded.step(3).await?;
    assert_eq!(recorded.with(|it: &mut Holder<Sets>, _| it.0.clone()).await?, sets(30));
    recorded.quit().await?;
    game().replay(&file).headless(Holder(sets(30))).await?.finish_replay().await
}

/// Keeps each fault that it hears of.
#[derive(Default, Serialize, Deserialize)]
struct Witness(Vec<Fault>);

impl Scene for Witness {
    const NAME: &str = "witness";

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|witness, _, fault: &Fault| witness.0.push(fault.clone()));
    }
}

/// Makes the mistake, and returns two hashes: one while the fault is still in the mail, and one
/// after the scene has stored it.
async fn hashes_after(folder: &str, mistake: fn(&mut Cx)) -> Result<[u64; 2], Error> {
    let mut game = game().collect_faults().asset_dir(folder).headless(Witness::default()).await?;
    game.with(move |_: &mut Witness, cx| mistake(cx)).await?;
    let in_the_mail = game.state_hash().await?;
    game.step(3).await?;
    Ok([in_the_mail, game.state_hash().await?])
}

#[tokio::test]
async fn the_hash_has_that_there_was_a_fault_and_not_its_line_or_its_folder() -> Outcome {
    let here = hashes_after("a", |cx| cx.time.set_scale(-1.0)).await?;
    let there = hashes_after("a", |cx| cx.time.set_scale(-1.0)).await?;
    let nowhere = hashes_after("a", |_| {}).await?;
    assert!(here == there && here[0] != nowhere[0] && here[1] != nowhere[1]);

    let missing = |cx: &mut Cx| _ = cx.assets.texture("missing.png");
    assert_eq!(hashes_after("a", missing).await?, hashes_after("b", missing).await?);
    Ok(())
}
