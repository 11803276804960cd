//! A session's part in an online match: starting it, and playing it after each frame.

use std::any::{Any, TypeId};

use greenroom_protocol::{CallSite, FaultKind, Ticks, Visit, fault, online::OnlineRequest};

use super::Session;
use crate::{coordinator::online, error::Error, executor::SceneRef, format::Step, online::Ending};

impl Session {
    pub(super) fn apply_online_request(&mut self, sender: SceneRef, request: OnlineRequest) {
        match request {
            OnlineRequest::Connect(connect, site) => {
                let hosted = connect.hosted.as_ref().map(|((name, _), _)| name);
                let config = self.game.config();
                let (local, players) = (connect.local_players, config.settings.players());
                let too_many = (usize::from(local) > players).then(|| {
                    format!("this machine cannot have {local} players, since `Game::players` is {players}.")
                });
                match hosted.and_then(|name| config.scene_types.get(name).err()).or(too_many) {
                    Some(why) => {
                        self.report_misuse(sender.name, why.clone(), Some(site));
                        self.online.end(Ending::failed(why));
                    }
                    None => self.online.connect(sender.id, connect, &self.game),
                }
            }
            // It gets `Ended` even with no match, since a scene from a save may think that it has one.
            OnlineRequest::Leave => self.online.end(Ending::left()),
            OnlineRequest::Command(command, site) => {
                if let Some(Err(why)) =
                    self.online.running.as_mut().map(|it| it.local_players.add_command(&command))
                {
                    self.report_misuse(sender.name, why, Some(site));
                }
            }
            OnlineRequest::OpenMenu(..) => {}
        }
    }

    /// Call it after the frame of the game outside, so that the match has that frame's input at once.
    pub(super) async fn play_match(&mut self, dt: Ticks) {
        let (sources, owner) = (self.jobs.loader().sources.clone(), self.online.owner());
        let step = self.online.update(&mut self.game, dt, &sources).await;
        self.recording.is_in_match = self.online.is_connected();
        if !step.is_empty() {
            self.recording.write(|| Step::Match(Box::new(step))).await;
        }
        self.game.executor_mut().tracker_mut().begin_step(None);
        self.online.deliver_to(owner, &mut self.game).await;
        self.recording.end_step(&mut self.game).await;
    }

    /// Runs a test's closure in a scene of the match, if it has one of this type.
    pub(crate) async fn visit_match(
        &mut self,
        scene: (TypeId, &'static str),
        visit: Visit,
    ) -> Result<Box<dyn Any + Send>, Error> {
        let running = self.online.running.as_mut().expect("`is_in_match` has found the scene");
        let (result, has_changed) = running.simulation.visit(scene, visit).await?;
        running.paint(self.game.local().facts().window).await;
        if has_changed {
            self.refuse_edit(scene.1, "The closure's change is undone.");
        }
        Ok(result)
    }

    /// Whether a scene of this type runs in the match, and not outside it.
    pub(crate) fn is_in_match(&self, kind: TypeId) -> bool {
        let has_it = |game: &crate::coordinator::Coordinator| {
            game.timeline().stack().iter().any(|it| it.scene_type().type_id == kind)
        };
        self.online.running.as_ref().is_some_and(|it| has_it(it.simulation.game()))
            && !has_it(&self.game)
    }

    pub(super) fn refuse_edit(&mut self, scene: &str, outcome: &str) {
        let message = format!(
            "a match cannot be changed on one machine. {outcome} Use `cx.players.command`."
        );
        self.report_misuse(scene, message, None);
    }

    fn report_misuse(&mut self, scene: &str, message: String, site: Option<CallSite>) {
        let mut fault = fault::new(FaultKind::Misuse, message, site);
        fault.scene = scene.into();
        online::report_unrecorded(&mut self.game, fault);
    }
}
