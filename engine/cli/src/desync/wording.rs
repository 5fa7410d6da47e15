//! Formats a conclusion as text and as JSON.

use console::style;
use gemlock_core::desync::{Cause, Divergence, FieldDiff, LoggedCommand};
use gemlock_core::{Choice, Frame, LastWrite, Peers};
use serde_json::{Value as Json, json};

use super::Conclusion;
use crate::terminal::{TextTable, count, escape};
use crate::{Games, standings};

/// A longer difference is summarised after this many fields, in at most as many groups.
const MAX_SHOWN: usize = 10;
const MAX_VALUE_CHARS: usize = 44;

/// One table of a conclusion, under its title. The first row holds the headings.
pub(super) struct TitledTable {
    pub(super) title: String,
    pub(super) rows: Vec<Vec<String>>,
}

impl Conclusion {
    pub(super) fn to_json(&self) -> Json {
        let finding = self.finding.as_ref();
        let field =
            |FieldDiff { path, a, b, peer, last_write: writer, earlier_rules, .. }: &FieldDiff| {
                let (rule, frame) =
                    writer.map(|LastWrite { rule, frame, .. }| (rule, frame)).unzip();
                let seat = peer.and_then(|peer| peer.seat());
                json!({ "path": path, "a": a, "b": b, "seat": seat, "rule": rule, "earlier_rules": earlier_rules,  "written_at": frame })
            };
        let command = |LoggedCommand { frame, seat, command, .. }: &LoggedCommand| json!({ "frame": frame, "seat": seat, "command": command });
        let culprits = finding.map_or(Peers::NONE, |finding| finding.culprits);
        let seats = |peers: Peers| peers.iter().filter_map(|peer| peer.seat()).collect::<Vec<_>>();
        let build = |(peer, build): &(gemlock_core::Peer, String)| json!({ "seat": peer.seat(), "build": build });
        json!({
            "warning": self.warning,
            "ok": finding.is_none(),
            "frame": finding.map(|finding| finding.frame),
            "cause": finding.map(|finding| finding.cause.name()),
            "sides": finding.map(|finding| finding.sides.each_ref().map(|side| &side.name)),
            "fields": finding.iter().flat_map(|finding| &finding.fields).map(field).collect::<Json>(),
            "culprits": seats(culprits),
            "agrees_with": seats(self.agrees_with),
            "differs_from": seats(self.differs_from),
            "verdict": finding.map(|finding| &finding.verdict),
            "commands": finding.iter().flat_map(|finding| &finding.commands).map(command).collect::<Json>(),
            "builds": self.builds.iter().map(build).collect::<Json>(),
            "remarks": self.remarks,
        })
    }

    pub(super) fn heading(&self, games: &Games) -> Option<String> {
        self.setup.as_ref().map(|setup| standings::heading(&games.0.relabelled(setup)))
    }

    pub(super) fn describe(&self, games: &Games, is_whole: bool) -> String {
        let warn = |warning: &String| format!("{}\n\n", style(escape(warning)).yellow().bold());
        let mut text: String = self.warning.iter().map(warn).collect();
        text.extend(self.heading(games).map(|heading| heading + "\n\n"));
        text += &format!("{}\n", style(self.headline()).bold());
        text.extend(self.finding.iter().map(|finding| escape(&finding.verdict) + "\n"));
        for TitledTable { title, rows } in self.sections(is_whole) {
            let mut table = TextTable::new(&rows[0]);
            rows[1..].iter().for_each(|row| table.row(row));
            text += &format!("\n{}\n{table}", style(title).bold());
        }
        let remarks: String = self.remarks.iter().map(|remark| escape(remark) + "\n").collect();
        if remarks.is_empty() { text } else { format!("{text}\n{remarks}") }
    }

    pub(super) fn headline(&self) -> String {
        match &self.finding {
            Some(Divergence { frame, is_failure: true, .. }) => {
                format!("The game fails at frame {}", self.moment(*frame))
            }
            Some(Divergence { frame, cause: Cause::State, .. }) => {
                format!("The state first differs at frame {}", self.moment(*frame))
            }
            Some(Divergence { frame, .. }) => {
                format!("The setup or the inputs first differ at frame {}", self.moment(*frame))
            }
            None => "No difference was found".to_owned(),
        }
    }

    pub(super) fn sections(&self, is_whole: bool) -> Vec<TitledTable> {
        let mut sections = Vec::new();
        let mut add = |title: String, headings: Vec<String>, rows: Vec<Vec<String>>| {
            sections.extend(
                (!rows.is_empty())
                    .then(|| TitledTable { title, rows: [vec![headings], rows].concat() }),
            );
        };
        let strings = |cells: &[&str]| cells.iter().map(ToString::to_string).collect::<Vec<_>>();
        if let Some(finding) = &self.finding {
            let shown =
                if is_whole { finding.fields.len() } else { MAX_SHOWN.min(finding.fields.len()) };
            let (shown, rest) = finding.fields.split_at(shown);
            let has_several =
                finding.fields.iter().any(|field| field.peer != finding.fields[0].peer);
            let [a, b] = finding.sides.each_ref().map(|side| &*side.name);
            let writer =
                if shown.iter().any(|field| field.is_traced) { "Last changed by" } else { "" };
            let row = |field| self.field_row(field, finding.frame, has_several, is_whole);
            let headings = strings(&["Field", a, if has_several { "the peer" } else { b }, writer]);
            add(
                count(finding.fields.len() as u64, "field"),
                headings,
                shown.iter().map(row).collect(),
            );
            add(
                format!("{} more, which --all lists", rest.len()),
                strings(&["Fields", "Differ"]),
                summarise(rest),
            );
            let row = |given: &LoggedCommand| {
                vec![self.moment(given.frame), given.seat.to_string(), given.command.to_string()]
            };
            add(
                "Commands just before".into(),
                strings(&["Frame", "Seat", "Command"]),
                finding.commands.iter().map(row).collect(),
            );
        }
        add("Evidence".into(), strings(&["Peer", "Player", "Build", ""]), self.build_rows());
        sections
    }

    fn field_row(
        &self,
        field: &FieldDiff,
        frame: Frame,
        names_peer: bool,
        is_whole: bool,
    ) -> Vec<String> {
        let rules = |last| [&field.earlier_rules[..], &[last]].concat().join(", then ");
        let writer = match field.last_write {
            Some(writer) if writer.frame == frame => {
                format!("{}, in this step", rules(writer.rule))
            }
            Some(writer) => {
                format!("{}, at frame {}", rules(writer.rule), self.moment(writer.frame))
            }
            None if field.is_traced => "no rule so far".to_owned(),
            None => String::new(),
        };
        let whose = field.peer.filter(|_| names_peer).map(|peer| format!(" ({peer})"));
        let [a, b] = [&field.a, &field.b].map(|value| show(value, is_whole));
        vec![field.path.clone(), a, b + &whose.unwrap_or_default(), writer]
    }

    fn build_rows(&self) -> Vec<Vec<String>> {
        let row = |(peer, build): &(gemlock_core::Peer, String)| {
            let name = self.setup.as_ref().map_or("", |setup| setup.name_of(*peer));
            let is_wrong =
                self.finding.as_ref().is_some_and(|finding| finding.culprits.contains(*peer));
            vec![
                peer.to_string(),
                name.to_owned(),
                build.clone(),
                if is_wrong { "wrong" } else { "" }.to_owned(),
            ]
        };
        self.builds.iter().map(row).collect()
    }

    fn moment(&self, frame: Frame) -> String {
        let clock = self.setup.as_ref().map(|setup| format!(" ({})", frame.clock(setup.tick_rate)));
        format!("{frame}{}", clock.unwrap_or_default())
    }
}

fn show(value: &Json, is_whole: bool) -> String {
    let text = match value {
        Json::Null => "(none)".to_owned(),
        Json::String(text) => text.clone(),
        other => other.to_string(),
    };
    let cut = text.char_indices().nth(MAX_VALUE_CHARS).filter(|_| !is_whole);
    cut.map_or_else(|| text.clone(), |(end, _)| format!("{}…", &text[..end]))
}

/// Counts fields by their path with `*` for its last index, the largest groups first.
fn summarise(fields: &[FieldDiff]) -> Vec<Vec<String>> {
    let mut counts = std::collections::BTreeMap::<String, usize>::new();
    for field in fields {
        let mut steps: Vec<_> = field.path.split('/').collect();
        steps
            .iter_mut()
            .rfind(|step| step.parse::<usize>().is_ok())
            .into_iter()
            .for_each(|step| *step = "*");
        *counts.entry(steps.join("/")).or_default() += 1;
    }
    let mut groups = Vec::from_iter(counts);
    groups.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    if groups.len() > MAX_SHOWN {
        let others = groups.drain(MAX_SHOWN - 1..).map(|(_, count)| count).sum();
        groups.push(("others".to_owned(), others));
    }
    groups.into_iter().map(|(pattern, count)| vec![pattern, count.to_string()]).collect()
}

#[cfg(test)]
mod tests {
    use gemlock_core::desync::{Side, differences};

    use super::*;

    #[test]
    fn a_long_difference_is_summarised() {
        let state = |health: u32| json!({ "creeps": vec![json!({ "health": health }); 500], "gold": health });
        let mut finding = Divergence::new(Frame(9), Cause::State, ["a", "b"].map(Side::named), "");
        finding.fields = differences(&state(1), &state(2));
        let conclusion = Conclusion { finding: Some(finding), ..Conclusion::default() };
        let [shown, rest] = &conclusion.sections(false)[..] else { panic!() };
        assert_eq!((&*shown.title, shown.rows.len()), ("501 fields", 11));
        assert_eq!(rest.rows[1..], [["/creeps/*/health", "490"], ["/gold", "1"]]);
        assert_eq!(conclusion.sections(true)[0].rows.len(), 502);
    }
}
