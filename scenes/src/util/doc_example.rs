/// The hidden start of an example that runs in a hook, with a `cx`. It ends with `# });`.
macro_rules! in_a_hook {
    () => {
        "# use greenroom::prelude::*;
# use serde::{Deserialize, Serialize};
# #[derive(Serialize, Deserialize)] struct Example;
# impl Scene for Example { const NAME: &str = \"example\"; }
# fn in_a_hook(hook: fn(&mut Cx)) {
#     let mut game = pollster::block_on(Game::new(\"example\").headless(Example)).unwrap();
#     pollster::block_on(game.with(move |_: &mut Example, cx| hook(cx))).unwrap();
#     pollster::block_on(game.step(2)).unwrap();
# }
# in_a_hook(|cx| {"
    };
}
