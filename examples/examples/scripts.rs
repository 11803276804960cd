//! Scripts: a countdown and a launch, written as one sequence that awaits game time.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct Launch;

const PAD: Vec2 = vec2(480.0, 460.0);
const ORBIT: Vec2 = vec2(480.0, 80.0);

impl Scene for Launch {
    const NAME: &str = "launch";

    fn enter(&mut self, cx: &mut Cx) {
        let hull = Shape::capsule(24.0, 72.0).color(Color::CORAL);
        let rocket = cx.world.spawn((Transform::from(PAD), hull));
        let sign = cx.world.spawn((Transform::at(240.0, 270.0),));
        cx.timers.script(async move |script| {
            let say =
                |text| script.with(move |cx| cx.world.insert(sign, Text::new(text).size(48.0)));
            for count in ["3", "2", "1"] {
                say(count).await;
                script.wait(1.0).await;
            }
            say("Lift-off").await;
            let climb = move |cx: &mut Cx| {
                cx.timers.tween(2.0).ease(Ease::InOutCubic).position(rocket, PAD, ORBIT)
            };
            script.finished(script.with(climb).await).await;
            say("In orbit").await;
        });
    }
}

fn main() -> std::process::ExitCode {
    Game::new("scripts").standard_flags().run(Launch)
}
