//! Starting a scene by its name, with arguments.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    probes::*,
    support::{Outcome, assert_fails, game},
};

#[derive(Serialize, Deserialize)]
struct Cave {
    depth: u8,
    #[serde(default)]
    torches: u32,
}

impl Scene for Cave {
    const NAME: &str = "cave";

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.text(format!("depth {}, {} torches", self.depth, self.torches));
    }
}

#[tokio::test]
async fn a_scene_starts_by_name_from_any_value_of_its_shape() -> Outcome {
    #[derive(Serialize)]
    struct Door {
        depth: u64,
    }

    let mut game = ProbeGame::stacked(game().scene::<Cave>(), &[]).await?;
    game.in_level(|cx| cx.stack.push(AnyScene::named("cave", Door { depth: 3 }))).await?;
    assert_eq!(game.texts(), ["depth 3, 0 torches"]);

    let arguments = json!({"depth": 4, "torches": 2});
    game.in_level(|cx| cx.stack.replace(AnyScene::named("cave", arguments))).await?;
    assert_eq!(game.texts(), ["depth 4, 2 torches"]);
    Ok(())
}

#[tokio::test]
async fn a_scene_with_defaults_for_all_fields_needs_no_arguments() -> Outcome {
    #[derive(Serialize, Deserialize)]
    struct Shop {
        #[serde(default)]
        visits: u32,
    }

    impl Scene for Shop {
        const NAME: &str = "shop";
    }

    let game = game().scene::<Shop>().headless(AnyScene::named("shop", ())).await?;
    assert_eq!(game.stack(), ["shop"]);
    Ok(())
}

#[tokio::test]
async fn arguments_that_do_not_fit_are_a_fault_and_change_nothing() -> Outcome {
    let cases = [
        (json!(null), "depth"),
        (json!({"torches": 1}), "depth"),
        (json!({"depth": "deep"}), "deep"),
        (json!({"depth": 300}), "300"),
    ];
    for (arguments, cause) in cases {
        let mut game = ProbeGame::stacked(game().scene::<Cave>(), &[]).await?;
        let started = game.in_level(|cx| cx.stack.go(AnyScene::named("cave", arguments))).await;
        assert_fails(started, &["\"cave\"", cause, file!()]);
        assert_eq!(game.stack(), ["level"]);
    }
    Ok(())
}

#[tokio::test]
async fn an_unknown_first_scene_is_an_error_that_lists_the_known_ones() {
    let started = game().scene::<Cave>().headless(AnyScene::named("cove", ())).await;
    assert_fails(started, &["\"cove\"", "cave"]);
}
