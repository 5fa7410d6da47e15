//! Finds the bytes that a JSON Pointer into the state stands for.

use std::ops::Range;

use crate::state::Each;
use crate::{Game, PartId, Section, Shape, World};

/// The position of a field, a record or a list within one section of the state.
#[derive(Clone, Debug)]
pub(crate) struct FieldLocation {
    pub(crate) part: PartId,
    pub(crate) section: usize,
    /// The byte range within the section. In a pool it may lie beyond the live records.
    pub(crate) bytes: Range<usize>,
    shape: Shape,
}

/// A path that leads to no field of the state.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{path:?} is no field of the state: {problem}")]
pub struct FieldError {
    path: String,
    problem: &'static str,
}

impl<G: Game> World<G> {
    /// Locates a path that must name a single number, flag or tag.
    pub(crate) fn field(&self, path: &str) -> Result<FieldLocation, FieldError> {
        let problem = match self.locate(path) {
            Some(FieldLocation { shape: Shape::Array(..) | Shape::Record(_), .. }) => {
                "it holds several values, so name one of them"
            }
            Some(location) => return Ok(location),
            None => "a field is a JSON Pointer into the output of `replay state`",
        };
        Err(FieldError { path: path.to_owned(), problem })
    }

    pub(crate) fn locate(&self, path: &str) -> Option<FieldLocation> {
        self.part_ids().find_map(|part| {
            let rest = match self.list_position(part) {
                Some((list, index)) => path.strip_prefix(&format!("/{list}/{index}"))?,
                None => path,
            };
            let steps: Vec<_> = rest.strip_prefix('/')?.split('/').collect();
            let mut found = None;
            let mut section = 0;
            self.sections(part, &mut |name, contents| {
                if let Some((shape, start)) = self.descend(name, contents, &steps) {
                    found = Some(FieldLocation {
                        part,
                        section,
                        bytes: start..start + shape.size(),
                        shape,
                    });
                }
                section += 1;
            });
            found
        })
    }

    fn descend(
        &self,
        name: Option<&str>,
        section: &dyn Section,
        steps: &[&str],
    ) -> Option<(Shape, usize)> {
        let whole = section.pool_capacity().map(|most| Shape::Array(section.shape(), most));
        let whole = whole.unwrap_or(*section.shape());
        let steps = match (name, whole) {
            (None, Shape::Record(_)) => steps,
            _ => steps.strip_prefix(&[name.unwrap_or("value")])?,
        };
        steps.iter().try_fold((whole, 0), |(shape, start), step| match shape {
            Shape::Array(item, len) => {
                let index = step.parse::<usize>().ok().filter(|&index| index < len)?;
                Some((*item, start + index * item.size()))
            }
            Shape::Record(fields) => {
                let field = fields.iter().find(|field| field.name == *step)?;
                (field.since <= self.revision()).then_some((*field.shape, start + field.offset))
            }
            _ => None,
        })
    }

    /// Increments a field's raw value, wrapping on overflow. Returns whether its record is live.
    pub(crate) fn increment_field(&mut self, location: &FieldLocation) -> bool {
        let mut index = 0;
        let mut is_live = false;
        let increment = |section: &mut dyn Section| {
            if index == location.section
                && let Some(bytes) =
                    section.overwrite(section.records()).get_mut(location.bytes.clone())
            {
                let carried = bytes.iter().take_while(|&&byte| byte == u8::MAX).count();
                bytes.iter_mut().take(carried + 1).for_each(|byte| *byte = byte.wrapping_add(1));
                is_live = true;
            }
            index += 1;
        };
        self.visit_mut(location.part, &mut Each(increment));
        is_live
    }
}
