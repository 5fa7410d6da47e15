//! Finds a roster's header among its titles, and the column that has the players' names.

use std::collections::BTreeSet;

use super::RosterError;
use super::rows::{Entry, Layout, Sheet};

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

/// Words that mark a heading as something else, even beside one of those: `Team name`, `Player ID`.
#[rustfmt::skip]
const OTHER_WORDS: &[&str] = &[
    "mail", "email", "phone", "address", "discord", "twitch", "team", "club", "clan", "first",
    "last", "given", "family", "real", "id", "no", "number", "seed", "rank", "rating", "country",
    "timestamp", "date", "time", "notes", "comment", "comments",
];

const KEY_WORDS: &[&str] =
    &["key", "keys", "pubkey", "schlüssel", "clé", "clave", "chave", "ключ", "公钥", "密钥"];

/// So many columns are named in an error.
const MAX_SHOWN_COLUMNS: usize = 8;

/// A row above the first player.
#[derive(Clone)]
pub(super) struct Header {
    pub(super) line: usize,
    pub(super) cells: Vec<String>,
}

impl Header {
    /// The row that heads the table, if one does. Rows below it are players who lack a key.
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

/// Where the names are in the rows that are laid out like the first.
pub(super) struct NameColumn {
    layout: Option<Layout>,
    /// `None` if the names stand beside the keys, in the same cells.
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
        let headed = |is_it: &dyn Fn(&str) -> bool| -> Vec<_> {
            let columns = 0..header.map_or(0, |header| header.cells.len());
            columns.filter(|&it| Some(it) != key_column && is_it(heading(it))).collect()
        };
        let is_other = |heading: &str| heading == "#" || has_word(heading, OTHER_WORDS);

        let mut candidates = headed(&|heading| words(heading).eq(PLAYER_NAME));
        if candidates.is_empty() {
            candidates = headed(&|heading| has_word(heading, NAME_WORDS) && !is_other(heading));
        }
        let are_beside_keys = candidates.is_empty() && !first.beside.is_empty();
        if candidates.is_empty() {
            candidates = used.iter().copied().filter(|&it| !is_other(heading(it))).collect();
        }
        let column = match candidates[..] {
            _ if are_beside_keys || used.is_empty() => None,
            [only] => Some(only),
            _ => {
                let columns = if candidates.is_empty() { Vec::from_iter(used) } else { candidates };
                return Err(match header {
                    Some(header) => unclear(header.line, &header.cells, columns),
                    None => {
                        let widest = table().find(|entry| filled_columns(entry).count() > 1);
                        let Entry { line, cells, .. } = widest.unwrap_or(first);
                        unclear(*line, cells, columns)
                    }
                });
            }
        };
        Ok(Self { layout: first.layout, column, width: header.map(|header| header.cells.len()) })
    }

    /// A row that is laid out otherwise than the first stands alone, and may have only its name.
    pub(super) fn name_in<'a>(&self, entry: &'a Entry) -> Result<&'a str, RosterError> {
        let Entry { line, beside, cells, layout, .. } = entry;
        let filled: Vec<_> = filled_columns(entry).collect();
        let Some(layout) = layout.filter(|_| *layout == self.layout) else {
            return match filled[..] {
                _ if !beside.is_empty() => Ok(beside),
                [] => Ok(""),
                [only] => Ok(&cells[only]),
                _ => Err(unclear(*line, cells, filled)),
            };
        };
        // A name that has been split before the key would have moved the key.
        let is_wider = self.width.zip(filled.last()).is_some_and(|(width, &last)| last >= width);
        if is_wider && self.column > Some(layout.key_column) {
            return Err(RosterError::ExtraCells { line: *line, separator: layout.delimiter });
        }
        let name = self.column.and_then(|column| cells.get(column));
        Ok(name.filter(|name| !name.is_empty()).unwrap_or(beside))
    }
}

/// Whether a line says no more than `name` and `key`.
pub(super) fn has_only_heading_words(line: &str) -> bool {
    words(line).all(|word| word == "name" || word == "key")
}

fn filled_columns(entry: &Entry) -> impl Iterator<Item = usize> {
    (0..entry.cells.len()).filter(|&column| !entry.cells[column].is_empty())
}

/// Names columns by their number from 1, and by what one row has there.
fn unclear(line: usize, cells: &[String], columns: Vec<usize>) -> RosterError {
    let describe = |column: usize| {
        let cell = cells.get(column).map_or("", String::as_str);
        format!("{} ({:?})", column + 1, &cell[..cell.floor_char_boundary(40)])
    };
    let columns = columns.into_iter().take(MAX_SHOWN_COLUMNS).map(describe).collect();
    RosterError::NameColumn { line, columns }
}

fn words(heading: &str) -> impl Iterator<Item = String> {
    let words = heading.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase)
}

fn has_word(heading: &str, list: &[&str]) -> bool {
    words(heading).any(|word| list.contains(&&*word))
}
