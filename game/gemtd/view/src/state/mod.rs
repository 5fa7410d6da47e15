//! What the window remembers besides the match: the selection, the tool, the maze template and the
//! commands that wait. Other modules read it, and change it through [`Intent`]s.

mod automation;
mod combinations;
mod draft_plan;
mod intent;
mod maze_library;
mod messages;
mod outlook;
mod queue;
mod recipe_progress;
mod selection;
mod subject;
mod template;
mod wave_card;

use std::path::Path;

use gemlock_core::{Choice, Frame, Seat, World};
use gemlock_gemtd::map::Cell;
use gemlock_gemtd::state::Phase;
use gemlock_gemtd::{Command, GemTd, Offer, Order, Outlook, Priority, Refusal};
use gemlock_viewer::{Controls, Focus, theme};

use self::automation::Automation;
use self::combinations::Combinations;
use self::intent::Rejection;
pub(crate) use self::intent::{Intent, PlayerAction, Tab, Tool};
pub(crate) use self::maze_library::LibraryAction;
use self::maze_library::MazeLibrary;
use self::messages::Messages;
use self::outlook::CachedOutlook;
use self::queue::CommandQueue;
pub(crate) use self::recipe_progress::{Place, RecipeProgress, RecipeStatus, needs_shape};
pub(crate) use self::selection::{Selection, TowerType};
use self::subject::Subject;
use self::template::Template;
pub(crate) use self::template::TemplateEdit;
use self::wave_card::WaveCard;
use crate::context::SeatContext;
use crate::path_preview::PathPreview;
use crate::scene::{CameraRig, TICK};

const SELECT_ONE_GEM: Rejection = Rejection::Other("Select one gem first.");

pub(crate) struct UiState {
    camera: CameraRig,
    subject: Subject,
    tab: Tab,
    tool: Tool,
    selection: Selection,
    combinations: Combinations,
    path: PathPreview,
    outlook: CachedOutlook,
    wave_card: WaveCard,
    template: Template,
    library: MazeLibrary,
    queue: CommandQueue,
    automation: Automation,
    messages: Messages,
}

/// Reading.
impl UiState {
    pub(crate) fn camera(&self) -> &CameraRig {
        &self.camera
    }

    /// The seat that the panels describe.
    pub(crate) fn subject(&self) -> Seat {
        self.subject.seat()
    }

    pub(crate) fn hex_target(&self, cx: &SeatContext<'_>) -> Option<Seat> {
        self.subject.hex_target(cx)
    }

    pub(crate) fn tab(&self) -> Tab {
        self.tab
    }

    pub(crate) fn tool(&self) -> Tool {
        self.tool
    }

    pub(crate) fn selection(&self) -> &Selection {
        &self.selection
    }

    pub(crate) fn combinations(&self) -> &Combinations {
        &self.combinations
    }

    pub(crate) fn path(&self) -> &PathPreview {
        &self.path
    }

    /// The subject's strength against what is coming, until the wave starts.
    pub(crate) fn outlook(&self) -> Option<Outlook> {
        self.outlook.get()
    }

    pub(crate) fn wave_card(&self) -> &WaveCard {
        &self.wave_card
    }

    pub(crate) fn template(&self) -> &Template {
        &self.template
    }

    pub(crate) fn library(&self) -> &MazeLibrary {
        &self.library
    }

    pub(crate) fn automation(&self) -> &Automation {
        &self.automation
    }

    /// Whether the camera is close enough for the local player to build on their board.
    pub(crate) fn is_board_editable(&self, cx: &SeatContext<'_>) -> bool {
        cx.is_own && self.camera.focus() != Focus::All
    }
}

/// Changing.
impl UiState {
    /// `folder` is where the maze template and the saved mazes are stored.
    pub(crate) fn new(
        game: &GemTd,
        players: usize,
        local_seat: Option<Seat>,
        folder: &Path,
    ) -> Self {
        let seat = local_seat.or((players == 1).then_some(Seat(0)));
        Self {
            camera: CameraRig::new(game, players, seat.map_or(Focus::All, Focus::Seat)),
            subject: Subject::new(game, local_seat),
            tab: Tab::Towers,
            tool: Tool::Default,
            selection: Selection::default(),
            combinations: Combinations::default(),
            path: PathPreview::new(game.layout()),
            outlook: CachedOutlook::default(),
            wave_card: WaveCard::default(),
            template: Template::new(game.layout()),
            library: MazeLibrary::new(folder),
            queue: CommandQueue::default(),
            automation: Automation::default(),
            messages: Messages::default(),
        }
    }

    pub(crate) fn camera_mut(&mut self) -> &mut CameraRig {
        &mut self.camera
    }

    pub(crate) fn messages_mut(&mut self) -> &mut Messages {
        &mut self.messages
    }

    /// Returns whether the wave card was open.
    pub(crate) fn close_wave_card(&mut self) -> bool {
        self.wave_card.close()
    }

    pub(crate) fn choose_subject(&mut self, world: &World<GemTd>) {
        if self.subject.follow(world, self.camera.focus()) {
            self.selection = Selection::default();
        }
    }

    /// Updates what is derived from the subject's board.
    pub(crate) fn refresh(&mut self, cx: &SeatContext<'_>) {
        self.path.refresh(cx.game.layout(), cx.board);
        self.combinations.refresh(cx, self.path.walls());
        self.outlook.refresh(cx);
        self.wave_card.refresh(cx);
        if matches!(self.tool, Tool::Stone | Tool::Recut) && check_tool(cx, self.tool).is_err() {
            self.tool = Tool::Default;
        }
    }

    pub(crate) fn deselect_empty_cells(&mut self, cx: &SeatContext<'_>) {
        let (walls, terrain) = (self.path.walls(), cx.game.layout().terrain());
        self.selection.retain(|&cell| !walls.is_free(cell) && terrain.is_free(cell));
    }

    /// Previews a gem or a stone on the hovered cell, if a click would build there.
    pub(crate) fn preview_build(&mut self, cx: &SeatContext<'_>, hovered: Option<Cell>) {
        let places_gem = self.tool == Tool::Default && cx.can_build();
        let builds = (places_gem || self.tool == Tool::Stone) && self.is_board_editable(cx);
        let site = hovered.filter(|&cell| builds && self.path.walls().is_free(cell));
        self.path.set_site(cx.game.layout(), site);
        self.combinations.preview(cx.rules, site.filter(|_| places_gem));
    }

    pub(crate) fn look_at(&mut self, focus: Focus) {
        self.camera.look_at(focus);
        self.subject.on_look_at(focus);
    }

    /// Returns to the default tool, and returns whether another was picked.
    pub(crate) fn cancel_tool(&mut self) -> bool {
        std::mem::replace(&mut self.tool, Tool::Default) != Tool::Default
    }

    /// Returns whether anything was selected.
    pub(crate) fn clear_selection(&mut self) -> bool {
        !std::mem::take(&mut self.selection).is_empty()
    }

    /// Does all the interface's file I/O. See [`MazeLibrary::sync`].
    pub(crate) fn sync_mazes(
        &mut self,
        cx: &SeatContext<'_>,
        storage: &dyn gemlock_viewer::Storage,
    ) {
        let is_listed = self.tab == Tab::Maze;
        match self.library.sync(storage, &mut self.template, cx, is_listed) {
            Ok(None) => {}
            Ok(Some(warning)) => self.messages.info(warning, theme::WARNING),
            Err(error) => self.messages.error(error),
        }
    }

    /// Carries out an intent, or shows the player why it cannot be.
    pub(crate) fn apply(&mut self, cx: &SeatContext<'_>, intent: impl Into<Intent>) {
        if let Err(rejection) = self.try_apply(cx, intent.into()) {
            self.messages.error(rejection);
        }
    }

    /// Hands this rendered frame's commands to the match, automatic ones included.
    pub(crate) fn submit(&mut self, cx: &SeatContext<'_>, controls: &mut Controls<'_, GemTd>) {
        if !cx.is_own {
            return;
        }
        if controls.is_seated {
            self.automate(cx, controls);
            controls.commands.extend(self.queue.take());
            controls.is_waiting =
                cx.board.phase() == Phase::Ready && cx.board.wave.starts_at == Frame(0);
        } else if !self.queue.take().is_empty() {
            self.messages.error("Nothing can be done until the match is resumed.");
        }
    }

    fn automate(&mut self, cx: &SeatContext<'_>, controls: &mut Controls<'_, GemTd>) {
        let is_idle = !controls.is_busy && self.queue.is_empty();
        let auto_fills = self.template.auto_fills() && self.template.is_enabled();
        if is_idle && auto_fills && self.automation.poll_fill(cx) {
            let (gems, stones) = (cx.board.player.lumber, cx.board.hero.stones);
            self.build_on_template(cx, gems, stones);
        }
        if self.automation.poll_tick(cx) {
            controls.sounds.play(&TICK);
        }
        if is_idle && let Some(cast) = self.automation.poll_cast(cx) {
            self.queue.push(cast);
        }
    }

    fn try_apply(&mut self, cx: &SeatContext<'_>, intent: Intent) -> Result<(), Rejection> {
        match intent {
            Intent::PlayerAction(_) | Intent::ToggleTool(_) if !cx.is_own => {}
            Intent::PlayerAction(order) => self.give(cx, order)?,
            Intent::ToggleTool(tool) => self.toggle_tool(cx, tool)?,
            Intent::LookAt(focus) => self.look_at(focus),
            Intent::SetSubject(seat) => self.subject.set(seat),
            Intent::Select(selection) => self.selection = selection,
            Intent::Inspect(selection) => {
                self.selection = selection;
                self.tab = Tab::Towers;
            }
            Intent::Combine(offer) => self.combine(cx, &offer),
            Intent::LayRecipe(recipe) => self.combinations.choose_recipe(cx.rules, recipe),
            Intent::ShowTab(tab) => self.tab = tab,
            Intent::ToggleWaveCard => self.wave_card.toggle(),
            Intent::EditTemplate(edit) => self.template.edit(cx, edit)?,
            Intent::Notify(text) => self.messages.info(text, theme::GOOD),
            Intent::Library(action) => self.library.request(action),
        }
        Ok(())
    }

    fn toggle_tool(&mut self, cx: &SeatContext<'_>, tool: Tool) -> Result<(), Rejection> {
        check_tool(cx, tool)?;
        self.tool = if self.tool == tool { Tool::Default } else { tool };
        if self.tool == Tool::Template {
            self.template.edit(cx, TemplateEdit::SetEnabled(true))?;
            self.tab = Tab::Maze;
        } else if self.tool == Tool::Recut {
            self.tab = Tab::Towers;
        }
        Ok(())
    }

    /// Turns an order into queued commands.
    fn give(&mut self, cx: &SeatContext<'_>, order: PlayerAction) -> Result<(), Rejection> {
        let (board, selection) = (cx.board, &self.selection);
        match order {
            PlayerAction::Command(command) => self.queue.push(command),
            PlayerAction::Ready => {
                if board.player.lumber == 0 && cx.check_stone().is_ok() {
                    self.messages.info("You can still lay a stone before the wave", theme::WARNING);
                }
                self.queue.push(Command::Ready);
            }
            PlayerAction::BuildOnTemplate => {
                let is_stone =
                    self.tool == Tool::Stone || !cx.can_build() && cx.check_stone().is_ok();
                if !self.build_on_template(cx, u8::from(!is_stone), u8::from(is_stone)) {
                    return Err(Rejection::Other(
                        "The maze template has no cell left to build on.",
                    ));
                }
            }
            PlayerAction::CombineBest => {
                board.check_can_improve_towers()?;
                let offers = self.combinations.distinct_offers(selection);
                self.combine(cx, offers.first().ok_or(Rejection::Other("No gems can combine."))?);
            }
            PlayerAction::Keep => match selection.cells().collect::<Vec<_>>()[..] {
                [cell] => self.queue.push(Command::Keep(cell)),
                _ => return Err(SELECT_ONE_GEM),
            },
            PlayerAction::Favour => match selection.towers(board)[..] {
                [at] if board.towers[at].recipe().is_none() => {
                    self.queue.push(Command::Favour(board.towers[at].gem.get()));
                }
                _ => return Err(SELECT_ONE_GEM),
            },
            PlayerAction::Recut(gem) => {
                let at = selection.fresh_gem(board).ok_or(SELECT_ONE_GEM)?;
                self.queue.push(Command::Recut { at: board.towers[at].cell, gem });
                self.tool = Tool::Default;
            }
            PlayerAction::Upgrade(track) => {
                board.check_can_improve_towers()?;
                let cells = match selection.plan_purchase(cx, track) {
                    Err(Refusal::NoTower) => return Err(Rejection::Other("Select a tower first.")),
                    purchase => purchase?.cells,
                };
                if cells.is_empty() {
                    return Err(Refusal::NotEnoughGold.into());
                }
                self.queue.push_order(Order::Upgrade(track), cells);
            }
            PlayerAction::SetPriority(priority) => {
                self.queue.push_priority(board, selection, priority)
            }
            PlayerAction::CyclePriority => {
                let shared = selection.shared_priority(board);
                let next = shared.map_or(0, |priority| (priority.index() + 1) % Priority::COUNT);
                self.queue.push_priority(board, selection, Priority::ALL[next]);
            }
            PlayerAction::Activate => {
                for cell in selection.ready_specials(cx)? {
                    self.queue.push(Command::Activate(cell));
                }
            }
            PlayerAction::ToggleAutocast if selection.specials(board).is_empty() => {
                return Err(Refusal::NoActive.into());
            }
            PlayerAction::ToggleAutocast => self.automation.toggle_autocast(board, selection),
            PlayerAction::ToggleAutoMeteor => self.automation.toggle_meteor(),
            PlayerAction::RemoveStones => {
                let stones = selection.stones(board);
                if stones.is_empty() {
                    return Err(Rejection::Other("Select a stone first."));
                }
                self.queue.push_order(Order::RemoveStone, stones);
            }
            PlayerAction::Hex(hex) => {
                let victim = self.hex_target(cx).ok_or(Refusal::NotVersus)?;
                self.queue.push(Command::Hex { hex, victim });
            }
        }
        Ok(())
    }

    fn combine(&mut self, cx: &SeatContext<'_>, offer: &Offer) {
        if cx.is_own {
            self.queue.push(offer.command());
        }
        self.selection = Selection::of([offer.result.cell]);
    }

    /// Places up to so many gems, and then stones, on the template's next cells. Returns whether it
    /// placed any.
    fn build_on_template(&mut self, cx: &SeatContext<'_>, gems: u8, stones: u8) -> bool {
        let count = usize::from(gems) + usize::from(stones);
        let sites = self.template.next_sites(cx.game.layout(), &self.path, count);
        for (turn, &cell) in sites.iter().enumerate() {
            let is_gem = turn < usize::from(gems);
            self.queue.push(if is_gem { Command::Build(cell) } else { Command::LayStone(cell) });
        }
        !sites.is_empty()
    }
}

/// Whether the hero can use a tool.
fn check_tool(cx: &SeatContext<'_>, tool: Tool) -> Result<(), Rejection> {
    match tool {
        Tool::Meteor if !cx.board.hero.has_meteor(cx.rules) => {
            Err(Rejection::Other("The hero has not learnt Meteor."))
        }
        Tool::Stone => Ok(cx.check_stone()?),
        Tool::Recut => Ok(cx.check_recut()?),
        _ => Ok(()),
    }
}
