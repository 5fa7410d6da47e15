//! Drawing, storing and sharing the maze template.

use egui::{Button, TextEdit, Ui};
use gemlock_gemtd::map::Maze;
use gemlock_viewer::{Keys, theme};

use super::section;
use crate::play::pointer::Tool;
use crate::play::{GemTdInterface, Table, actions, template};

impl GemTdInterface {
    pub(super) fn show_maze(&mut self, ui: &mut Ui, table: &Table<'_>, keys: &Keys) {
        ui.label(format!("The path is {:.0} cells long.", self.survey.length()));
        if !table.is_own {
            return;
        }
        let (layout, cells) = (table.game.layout(), self.template.cells());
        let built = cells.iter().filter(|&&cell| !self.survey.walls().is_free(cell)).count();
        ui.weak(match cells.len() {
            0 => "A template is a plan to build on. It stays from match to match.".into(),
            all => format!(
                "The template makes it {:.0} long, and has {built} of {all} walls built.",
                self.template.length
            ),
        });
        ui.horizontal_wrapped(|ui| {
            let edit = Button::new(keys.titled("Draw", &actions::EDIT_MAZE))
                .selected(self.tool == Tool::Template);
            if ui
                .add(edit)
                .on_hover_text("Drag over the board to add cells, or to take them out.")
                .clicked()
            {
                self.toggle_tool(Tool::Template);
            }
            if ui
                .button("Suggest")
                .on_hover_text("A long maze for this board. Each click gives another.")
                .clicked()
            {
                self.template.suggest(layout, table.showing.time.to_bits());
            }
            if ui
                .button("From board")
                .on_hover_text("Takes what you have built as the template.")
                .clicked()
            {
                let towers = table.board.towers.iter().map(|tower| (tower.round, tower.cell));
                let mut built: Vec<_> = towers
                    .chain(table.board.stones.iter().map(|stone| (stone.round, stone.cell)))
                    .collect();
                built.sort_by_key(|&(round, _)| round);
                self.template.replace(layout, built.into_iter().map(|(_, cell)| cell).collect());
            }
            if ui.button("Clear").clicked() {
                self.template.replace(layout, Vec::new());
            }
        });
        ui.horizontal(|ui| {
            if ui.button(keys.titled("Build on its next cell", &actions::PLACE_NEXT)).clicked() {
                self.place_next(table);
            }
            let undo = ui.add_enabled(self.template.can_undo(), Button::new("Undo"));
            if undo.on_hover_text("Takes back the last change to the template.").clicked() {
                self.template.undo(layout);
            }
        });
        ui.checkbox(&mut self.template.is_shown, "Use the template");
        ui.checkbox(&mut self.template.fills_in, "Fill it in just before the timer ends");
        if let Err(problem) = self.show_library(ui, table) {
            self.messages.refuse(problem);
        }
    }

    fn show_library(&mut self, ui: &mut Ui, table: &Table<'_>) -> Result<(), String> {
        let (layout, mut pasted) = (table.game.layout(), String::new());
        section(ui, "Share");
        ui.horizontal(|ui| {
            if ui.button("Copy as text").clicked() {
                ui.ctx().copy_text(self.template.text(layout));
                self.messages.tell("The maze is copied", theme::GOOD);
            }
            let field =
                TextEdit::multiline(&mut pasted).desired_rows(1).hint_text("Paste a maze here");
            if ui.add(field).accessible_name("Paste a maze").changed() {
                ui.memory_mut(egui::Memory::stop_text_input);
            }
        });
        section(ui, "Saved mazes");
        let saves = ui.horizontal(|ui| {
            let field =
                TextEdit::singleline(&mut self.panels.maze_name).char_limit(40).hint_text("Name");
            ui.add(field.desired_width(220.0)).accessible_name("Name of the maze");
            ui.button("Save").clicked()
        });
        let mut chosen = self.template.saved();
        chosen.retain(|path| {
            let name = gemlock_text::escape(path.file_stem().unwrap_or_default().display());
            ui.add(Button::new(name).truncate()).on_hover_text(path.display().to_string()).clicked()
        });

        if saves.inner {
            self.template.save_as(layout, self.panels.maze_name.trim())?;
            self.panels.maze_name.clear();
        }
        let unreadable = |error| format!("That is no maze: {error}.");
        let pasted = (!pasted.is_empty())
            .then(|| Ok((pasted.parse::<Maze>().map_err(unreadable)?, Vec::new())));
        let maze = pasted.or(chosen.first().map(|path| template::read(path))).transpose()?;
        maze.map_or(Ok(()), |(maze, order)| self.template.adopt(layout, &maze, &order))
    }
}
