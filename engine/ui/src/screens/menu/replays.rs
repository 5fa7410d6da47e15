//! The list of recorded matches.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::Duration;

use egui::{Align, Key, Label, Layout, RichText, ScrollArea, TextEdit, Ui, vec2};
use gemlock_core::replay::Tail;
use gemlock_core::{Ending, Seat, Setup, Standing};
use gemlock_runtime::local::MatchSave;
use gemlock_runtime::{ReplayFile, replay_folder};
use gemlock_text::{count, escape};
use gemlock_viewer::theme;

use crate::context::AppContext;
use crate::widgets::takes_key;

const ROW: f32 = 48.0;

pub(super) struct ReplaysPage {
    folder: PathBuf,
    /// Newest first.
    rows: Vec<Row>,
    /// The path of a replay elsewhere, as it was pasted.
    other: String,
}

struct Row {
    path: PathBuf,
    written: Duration,
    /// Its two lines of text, and how its match can be continued. The file is read when its row comes into view.
    summary: Option<(String, String, Option<ReplayAction>)>,
}

/// What to do with a replay.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ReplayAction {
    Watch,
    /// A saved match against bots.
    Continue,
    /// An online match that was interrupted.
    ResumeOnline,
}

impl ReplaysPage {
    pub(super) fn new(context: &AppContext) -> Self {
        let folder = replay_folder(context.platform.folder());
        let row = |path: PathBuf| {
            let written = context.storage.info(&path).ok()??.modified;
            let is_replay = path.extension()?.eq_ignore_ascii_case("replay");
            is_replay.then_some(Row { path, written, summary: None })
        };
        let mut rows: Vec<_> =
            context.storage.files_in(&folder).into_iter().filter_map(row).collect();
        rows.sort_by_key(|row| Reverse(row.written));
        Self { folder, rows, other: String::new() }
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        context: &AppContext,
    ) -> Option<(ReplayAction, PathBuf)> {
        let mut opened = self.show_other(ui, context).map(|path| (ReplayAction::Watch, path));
        let place = format!("These are in {}", self.folder.display());
        ui.add(Label::new(RichText::new(place).weak()).truncate());
        if self.rows.is_empty() {
            ui.label("Every match that you play is recorded, and will be listed here.");
        }
        let list = ScrollArea::vertical()
            .min_scrolled_height(430.0)
            .max_height(430.0)
            .auto_shrink([false, true]);
        list.show_rows(ui, ROW, self.rows.len(), |ui, shown| {
            for row in &mut self.rows[shown] {
                let size = vec2(ui.available_width() - 14.0, ROW);
                ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
                    opened = row.show(ui, context).or(opened.take());
                });
            }
        });
        opened
    }

    fn show_other(&mut self, ui: &mut Ui, context: &AppContext) -> Option<PathBuf> {
        let hint = match context.takes_dropped_files {
            true => "Drop any replay on the window, or paste its path here",
            false => "Copy any replay in your file manager, and paste it or its path here",
        };
        let row = ui.horizontal(|ui| {
            let field = TextEdit::singleline(&mut self.other).hint_text(hint);
            let field = ui.add(field.desired_width(660.0)).accessible_name(hint);
            let is_entered = field.lost_focus() && takes_key(ui, Key::Enter);
            ui.button("Open").clicked() || is_entered
        });
        (row.inner && !self.other.trim().is_empty())
            .then(|| context.platform.pasted_path(&self.other))
    }
}

impl Row {
    fn show(&mut self, ui: &mut Ui, context: &AppContext) -> Option<(ReplayAction, PathBuf)> {
        let (what, detail, continuation) =
            self.summary.get_or_insert_with(|| summarize(&self.path, context));
        let watches = ui.button("Watch").clicked().then_some(ReplayAction::Watch);
        let goes_on = continuation.filter(|&continuation| match continuation {
            ReplayAction::ResumeOnline => ui.button("Resume online").clicked(),
            _ => ui.add(theme::primary("Continue")).clicked(),
        });
        ui.weak(super::age(context, self.written));
        ui.with_layout(Layout::top_down(Align::Min), |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.add_space(5.0);
            ui.add(Label::new(RichText::new(&*what).size(16.0)).truncate());
            ui.add(Label::new(RichText::new(&*detail).weak()).truncate());
        });
        watches.or(goes_on).map(|choice| (choice, self.path.clone()))
    }
}

fn summarize(path: &Path, context: &AppContext) -> (String, String, Option<ReplayAction>) {
    let file = match ReplayFile::open(&*context.storage, path) {
        Ok(file) => file,
        Err(error) => return ("Unreadable".into(), escape(error), None),
    };
    let (replay, setup) = (file.replay(), file.replay().setup());
    let ending = match replay.tail() {
        Tail::Complete(footer) if footer.outcome.ending == Ending::Finished => {
            describe_winners(setup, &footer.outcome.standings)
        }
        Tail::Complete(_) | Tail::CutShort => "unfinished".into(),
        Tail::Damaged { .. } => "damaged".into(),
    };
    let (mode, length) = (theme::title(&setup.mode), replay.frames().clock(setup.tick_rate));
    let names: Vec<_> = setup.players.iter().map(|player| &*player.name).collect();
    let players = count(names.len() as u64, "player");
    let what = format!("{mode} · {players}")
        + &if context.settings.value.hide_results {
            String::new()
        } else {
            format!(" · {length} · {ending}")
        };
    let shown = context.games.relabelled(setup);
    let detail = format!("{} rules · {}", shown.ruleset_name, names.join(", "));
    let was_interrupted = !replay.is_complete() && !setup.peers().is_empty();
    let continuation = context
        .storage
        .exists(&MatchSave::path(path))
        .then_some(ReplayAction::Continue)
        .or(was_interrupted.then_some(ReplayAction::ResumeOnline));
    (escape(what), escape(detail), continuation)
}

/// Who won, such as `Onyx won` or `Red won: Onyx, Jade`. It is what the replay's footer claims.
fn describe_winners(setup: &Setup, standings: &[Standing]) -> String {
    let has_won = |seat: &Seat| standings.iter().any(|it| it.seat == *seat && it.won);
    let winners: Vec<_> = Seat::all(setup.players.len()).filter(has_won).collect();
    let names: Vec<_> = winners.iter().map(|seat| &*setup.players[seat.index()].name).collect();
    let Some(&first) = winners.first() else {
        return match &setup.players[..] {
            [only] => format!("{} lost", only.name),
            _ => "nobody won".into(),
        };
    };
    let is_one_team = winners.iter().all(|&seat| setup.lineup.are_allies(first, seat));
    match setup.lineup.team_name(first).filter(|_| is_one_team) {
        Some(team) => format!("{} won: {}", theme::title(team), names.join(", ")),
        None if names.len() > 1 && names.len() == setup.players.len() => "everyone won".into(),
        None => format!("{} won", names.join(", ")),
    }
}
