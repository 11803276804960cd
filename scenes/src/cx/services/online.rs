use std::panic::Location;

use greenroom_protocol::online::{
    Connect, LARGEST_MATCH_SCENE, LONGEST_INPUT_DELAY, MOST_MATCH_PLAYERS, OnlineRequest,
    SceneValue, Transport,
};

use crate::outbox::{AnyScene, RuntimeAccess};

/// Online matches. It needs greenroom's `online` feature.
///
/// A match is drawn under the scene that started it, gets input while that scene does, and is left
/// when that scene exits. `MatchEvent` tells how it goes.
///
/// ```
#[doc = in_a_hook!()]
/// # #[derive(serde::Serialize, serde::Deserialize)] struct Duel;
/// # impl Scene for Duel { const NAME: &str = "duel"; }
/// if cx.input.just_pressed(Key::H) {
///     cx.online.players(3).host(Duel, "127.0.0.1:7000");
/// } else if cx.input.just_pressed(Key::J) {
///     cx.online.local_players(2).join("127.0.0.1:7000");
/// }
/// # });
/// ```
pub struct Online {
    is_in_match: bool,
    runtime: RuntimeAccess,
}

/// A match with options, from [`Online`].
///
/// ```
#[doc = in_a_scene!()]
/// fn view(&self, _: &Cx, view: &mut View<Self>) {
///     view.button("Host two against two", |_, cx| {
///         let options = cx.online.players(4).local_players(2).input_delay(3);
///         options.host(Level::default(), "192.168.0.7:7000");
///     });
///     view.button("Watch", |_, cx| cx.online.local_players(0).join("192.168.0.7:7000"));
/// }
/// # }
/// ```
#[must_use = "end it with `host` or `join`"]
pub struct NewMatch<'a> {
    runtime: &'a RuntimeAccess,
    players: usize,
    local_players: usize,
    input_delay: u32,
}

impl Online {
    /// Whether this scene is inside a match, and so runs on every machine.
    pub fn is_in_match(&self) -> bool {
        self.is_in_match
    }

    /// Waits for the other players, and then starts a match with this registered scene.
    #[track_caller]
    pub fn host(&mut self, scene: impl Into<AnyScene>, transport: impl Into<Transport>) {
        self.new_match().host(scene, transport);
    }

    /// Joins the match that is hosted there.
    #[track_caller]
    pub fn join(&mut self, transport: impl Into<Transport>) {
        self.new_match().join(transport);
    }

    /// Leaves the match, which goes on for the others.
    #[track_caller]
    pub fn leave(&mut self) {
        let remedy = "`cx.game.quit()` ends it for everyone.";
        if self.runtime.outbox.is_outside_match("be left from inside", remedy) {
            self.runtime.request_online(OnlineRequest::Leave);
        }
    }

    /// As [`NewMatch::players`].
    pub fn players(&mut self, count: usize) -> NewMatch<'_> {
        self.new_match().players(count)
    }

    /// As [`NewMatch::local_players`].
    pub fn local_players(&mut self, count: usize) -> NewMatch<'_> {
        self.new_match().local_players(count)
    }

    /// As [`NewMatch::input_delay`].
    pub fn input_delay(&mut self, steps: u32) -> NewMatch<'_> {
        self.new_match().input_delay(steps)
    }

    fn new_match(&self) -> NewMatch<'_> {
        NewMatch { runtime: &self.runtime, players: 2, local_players: 1, input_delay: 2 }
    }

    pub(crate) fn new(is_in_match: bool, runtime: RuntimeAccess) -> Self {
        Self { is_in_match, runtime }
    }
}

impl NewMatch<'_> {
    /// How many players a host waits for, its own among them: 2, the default, to 4.
    pub fn players(self, count: usize) -> Self {
        Self { players: count, ..self }
    }

    /// How many players are at this machine. The default is 1, and with 0 it joins as a spectator.
    pub fn local_players(self, count: usize) -> Self {
        Self { local_players: count, ..self }
    }

    /// How many fixed steps this machine's input waits before it counts, up to 15. More means fewer
    /// rollbacks for the others. The default is 2.
    pub fn input_delay(self, steps: u32) -> Self {
        Self { input_delay: steps, ..self }
    }

    /// As [`Online::host`].
    #[track_caller]
    pub fn host(self, scene: impl Into<AnyScene>, transport: impl Into<Transport>) {
        if let Some(scene) = self.runtime.scene_value(scene) {
            self.connect(Some(scene), transport.into());
        }
    }

    /// As [`Online::join`].
    #[track_caller]
    pub fn join(self, transport: impl Into<Transport>) {
        self.connect(None, transport.into());
    }

    #[track_caller]
    fn connect(self, scene: Option<SceneValue>, transport: Transport) {
        if self.runtime.outbox.may_use_machine("start another match") {
            match self.checked(scene, transport) {
                Ok(connect) => {
                    self.runtime.request_online(OnlineRequest::Connect(connect, Location::caller()))
                }
                Err(message) => self.runtime.outbox.misuse(message),
            }
        }
    }

    fn checked(&self, scene: Option<SceneValue>, transport: Transport) -> Result<Connect, String> {
        let within = |what: &str, value: usize, least: usize, most: usize| {
            let fitting = u8::try_from(value).ok().filter(|_| (least..=most).contains(&value));
            fitting.ok_or_else(|| format!("{what} is {value}. Give {least} to {most}."))
        };
        let players = within("a match's number of players", self.players, 2, MOST_MATCH_PLAYERS)?;
        let (least, most) =
            if scene.is_some() { (1, self.players) } else { (0, MOST_MATCH_PLAYERS - 1) };
        let local_players = within("the number of local players", self.local_players, least, most)?;
        let input_delay =
            within("the input delay", self.input_delay as usize, 0, LONGEST_INPUT_DELAY.into())?;
        if let Some((name, value)) = &scene
            && value.to_string().len() > LARGEST_MATCH_SCENE
        {
            return Err(format!(
                "scene \"{name}\" has over {LARGEST_MATCH_SCENE} bytes, which is too much to start a match \
                 with. Have its `enter` build the rest."
            ));
        }
        Ok(Connect { hosted: scene.map(|it| (it, players)), transport, local_players, input_delay })
    }
}
