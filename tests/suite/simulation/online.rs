//! Plays the generated games as online matches, at 150 ms with 10% loss. No match may end, and every
//! machine must verify every frame and report the same faults.

use greenroom::{Link, prelude::*};

use super::{
    actions::Action,
    checker::checker,
    compare::FrameCounts,
    faulty_io::FaultyStorage,
    plan::{KEYS, Plan},
    rewinds::Heap,
    run::build_game,
    scenes::{self, DIRECTOR},
};
use crate::online::harness::Party;

/// The players at each machine. A machine with none is a spectator's.
const PARTIES: [&[usize]; 6] = [&[1, 1], &[1, 1], &[2, 1], &[1, 0, 1], &[1, 1, 1], &[1, 1, 1, 1]];

/// A match has no global scenes of its own, so this one adds them.
#[derive(serde::Serialize, serde::Deserialize)]
struct Opening(super::rng::Rng);

impl Scene for Opening {
    const NAME: &str = "opening";

    fn enter(&mut self, cx: &mut Cx) {
        cx.stack.add_global(scenes::new_scene(DIRECTOR, self.0.split()));
        self.0.one_in(3).then(|| cx.stack.add_global(Heap));
        cx.stack.go(scenes::new_scene(0, self.0.split()));
    }
}

/// `frames.generated` counts the matches' frames, and `frames.repeated` those of the further machines.
pub(super) async fn try_seed(
    seed: u64,
    length: u32,
    frames: &mut FrameCounts,
) -> Result<(), String> {
    // One seed in 32 would be played in real time.
    let mut plan = Plan::generate(if seed % 32 == 31 { seed + 1 } else { seed }, length);
    plan.settings.is_online = true;
    plan.settings.actions.retain(|it| *it != Action::Quit);
    checker().start(&plan.settings);
    let (mut rng, link) = (plan.rng.split(), Link::new(seed).delay(0.15).jitter(0.03).loss(0.1));
    let games = rng.pick(&PARTIES).iter().map(|&players| {
        let game = build_game(&plan, 0, &FaultyStorage::default()).link(&link).scene::<Opening>();
        let game = game.players(2).action("a", [KEYS[0]]).action("b", [KEYS[1]]);
        (game.player_action(1, "a", [KEYS[2]]), players)
    });
    let play = async {
        let mut party = Party::start(Opening(rng.split()), games).await?;
        let is_done =
            |party: &Party| (0..party.0.len()).all(|it| party.progress(it).verified >= length);
        for _ in 0..length {
            if is_done(&party) {
                break;
            }
            let game = rng.below(party.0.len());
            let game = &mut party.0[game];
            match rng.below(8) {
                0..3 => game.press(rng.pick(&KEYS)),
                3..6 => game.release(rng.pick(&KEYS)),
                6 => game.click_at(vec2(480.0, rng.pick(&[100.0, 270.0]))).await?,
                _ => game.set_focus(rng.one_in(2)),
            }
            party.step(rng.pick(&[1, 2, 5, 13])).await?;
        }
        Ok::<_, Error>((is_done(&party), party))
    };
    let (is_done, mut party) = play.await.map_err(|error| error.to_string())?;
    let mut faults = Vec::new();
    for game in 0..party.0.len() {
        if let Some(ending) = party.ending(game).await.map_err(|error| error.to_string())? {
            return Err(format!("machine {game} has ended: {ending:?}"));
        }
        (0..party.progress(game).rollbacks).for_each(|_| checker().count("seen", "a rollback"));
        // Writes happen outside the match, where a machine may run into a limit by itself.
        let inside =
            party.0[game].take_faults().into_iter().filter(|it| it.kind != FaultKind::Limit);
        faults.push(Vec::from_iter(inside.map(|it| it.to_string())));
    }
    if !is_done {
        return Err(format!("it has hung at {:?}", party.progress(0)));
    }
    // Some machines have confirmed a few more frames than others.
    if let Some((a, b)) =
        faults.iter().find_map(|own| own.iter().zip(&faults[0]).find(|(a, b)| a != b))
    {
        return Err(format!("one machine has the fault {a}, and another has {b}"));
    }
    frames.generated += u64::from(length);
    frames.repeated += u64::from(length) * (party.0.len() as u64 - 1);
    Ok(())
}
