//! Finds a roster's header row among any title rows, and the column that has the players' names.

use std::collections::BTreeSet;

use super::RosterError;
use super::rows::{Layout, PlayerRow, Sheet};

/// The heading that wins over every other. Errors recommend it.
const PLAYER_NAME: [&str; 2] = ["player", "name"];

/// Words that mark a heading as that of the names.
#[rustfmt::skip]
const NAME_WORDS: &[&str] = &[
    "name", "names", "nickname", "nick", "username", "player", "players", "handle", "gamertag",
    "ign", "alias", "participant", "entrant", "spieler", "spielername", "nom", "pseudo", "joueur",
    "nombre", "jugador", "nome", "jogador", "имя", "ник", "игрок", "姓名", "名字", "昵称", "玩家",
    "名前", "이름", "닉네임",
];

/// Words that rule a heading out, even beside one of [`NAME_WORDS`]: `Team name`, `Player ID`.
#[rustfmt::skip]
const OTHER_WORDS: &[&str] = &[
    "mail", "email", "phone", "address", "discord", "twitch", "team", "club", "clan", "first",
    "last", "given", "family", "real", "id", "no", "number", "seed", "rank", "rating", "country",
    "timestamp", "date", "time", "notes", "comment", "comments",
];

const KEY_WORDS: &[&str] =
    &["key", "keys", "pubkey", "schlüssel", "clé", "clave", "chave", "ключ", "公钥", "密钥"];

/// The most columns that an error lists.
const MAX_SHOWN_COLUMNS: usize = 8;

/// A row above the first player.
#[derive(Clone)]
pub(super) struct Header {
    pub(super) line: usize,
    pub(super) cells: Vec<String>,
}

impl Header {
    /// Picks the header among the rows above the first player, if there is one. A row between it
    /// and the first player is an error: a player without a key.
    pub(super) fn choose(rows: &[Self], key_column: usize) -> Result<Option<Self>, RosterError> {
        let filled = |row: &&Self| row.cells.iter().filter(|cell| !cell.is_empty()).count();
        let wide: Vec<_> = rows
            .iter()
            .filter(|row| filled(row) > 1 && !row.heading(key_column).is_empty())
            .collect();
        let likeness = |row: &&Self| {
            2 * u8::from(has_word(row.heading(key_column), KEY_WORDS))
                + u8::from(row.cells.iter().any(|cell| has_word(cell, NAME_WORDS)))
        };
        let known = wide.iter().copied().max_by_key(likeness).filter(|row| likeness(row) > 0);
        let Some(header) = known.or(wide.first().copied()) else { return Ok(None) };
        match rows.iter().find(|row| row.line > header.line) {
            Some(row) => Err(RosterError::NoKey { line: row.line }),
            None => Ok(Some(header.clone())),
        }
    }

    /// Whether a column may hold whole lines of `gemlock key --name`, beside columns of other things.
    pub(super) fn may_head_lines(&self, column: usize) -> bool {
        let heads_keys = |other| other != column && has_word(self.heading(other), KEY_WORDS);
        !has_only_heading_words(&self.cells.join(" ")) && !(0..self.cells.len()).any(heads_keys)
    }

    pub(super) fn mentions_keys(&self) -> bool {
        self.cells.iter().any(|cell| has_word(cell, KEY_WORDS))
    }

    fn heading(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

/// The position of the names in the rows that have the same layout as the first player's.
pub(super) struct NameColumn {
    layout: Option<Layout>,
    /// The column of the names. `None` if each name shares a cell with its key.
    column: Option<usize>,
    /// The header's number of cells.
    width: Option<usize>,
}

impl NameColumn {
    pub(super) fn of(Sheet { header, entries }: &Sheet) -> Result<Self, RosterError> {
        let (first, header) = (&entries[0], header.as_ref());
        let table = || entries.iter().filter(|entry| entry.layout == first.layout);
        let used: BTreeSet<_> = table().flat_map(filled_columns).collect();
        let heading = |column: usize| header.map_or("", |header| header.heading(column));
        let key_column = first.layout.map(|layout| layout.key_column);
        let headed = |predicate: &dyn Fn(&str) -> bool| -> Vec<_> {
            let columns = 0..header.map_or(0, |header| header.cells.len());
            columns.filter(|&it| Some(it) != key_column && predicate(heading(it))).collect()
        };
        let is_other = |heading: &str| heading == "#" || has_word(heading, OTHER_WORDS);

        let mut candidates = headed(&|heading| words(heading).eq(PLAYER_NAME));
        if candidates.is_empty() {
            candidates = headed(&|heading| has_word(heading, NAME_WORDS) && !is_other(heading));
        }
        let are_inline = candidates.is_empty() && !first.inline_name.is_empty();
        if candidates.is_empty() {
            candidates = used.iter().copied().filter(|&it| !is_other(heading(it))).collect();
        }
        let column = match candidates[..] {
            _ if are_inline || used.is_empty() => None,
            [only] => Some(only),
            _ => {
                let columns = if candidates.is_empty() { Vec::from_iter(used) } else { candidates };
                return Err(match header {
                    Some(header) => unclear(header.line, &header.cells, columns),
                    None => {
                        let widest = table().find(|entry| filled_columns(entry).count() > 1);
                        let PlayerRow { line, cells, .. } = widest.unwrap_or(first);
                        unclear(*line, cells, columns)
                    }
                });
            }
        };
        Ok(Self { layout: first.layout, column, width: header.map(|header| header.cells.len()) })
    }

    /// The name in a row. A row whose layout differs from the first player's is read by itself, and
    /// may hold only its key and its name.
    pub(super) fn name_in<'a>(&self, entry: &'a PlayerRow) -> Result<&'a str, RosterError> {
        let PlayerRow { line, inline_name, cells, layout, .. } = entry;
        let filled: Vec<_> = filled_columns(entry).collect();
        let Some(layout) = layout.filter(|_| *layout == self.layout) else {
            return match filled[..] {
                _ if !inline_name.is_empty() => Ok(inline_name),
                [] => Ok(""),
                [only] => Ok(&cells[only]),
                _ => Err(unclear(*line, cells, filled)),
            };
        };
        // Extra cells may be a name that an unquoted delimiter has split. That can only be missed
        // after the key: a split before it would have changed the key's column.
        let is_wider = self.width.zip(filled.last()).is_some_and(|(width, &last)| last >= width);
        if is_wider && self.column > Some(layout.key_column) {
            return Err(RosterError::ExtraCells { line: *line, separator: layout.delimiter });
        }
        let name = self.column.and_then(|column| cells.get(column));
        Ok(name.filter(|name| !name.is_empty()).unwrap_or(inline_name))
    }
}

/// Whether a line has no words other than `name` and `key`.
pub(super) fn has_only_heading_words(line: &str) -> bool {
    words(line).all(|word| word == "name" || word == "key")
}

fn filled_columns(entry: &PlayerRow) -> impl Iterator<Item = usize> {
    (0..entry.cells.len()).filter(|&column| !entry.cells[column].is_empty())
}

/// The error for an ambiguous name column. It lists the candidates by number, from 1, with their
/// cells in one row.
fn unclear(line: usize, cells: &[String], columns: Vec<usize>) -> RosterError {
    let describe = |column: usize| {
        let cell = cells.get(column).map_or("", String::as_str);
        format!("{} ({:?})", column + 1, &cell[..cell.floor_char_boundary(40)])
    };
    let columns = columns.into_iter().take(MAX_SHOWN_COLUMNS).map(describe).collect();
    RosterError::NameColumn { line, columns }
}

fn words(heading: &str) -> impl Iterator<Item = String> {
    let words = heading.split(|character: char| !character.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase)
}

fn has_word(heading: &str, list: &[&str]) -> bool {
    words(heading).any(|word| list.contains(&&*word))
}
