//! What the levels of the skill tree cost.

use gemlock_core::Choice;

use crate::ruleset::{Learning, Node, Rules};
use crate::state::{Camp, LEVELS, NODES};
use crate::{Chain, Refusal};

impl Rules {
    /// The price of a node's next level, when `points` levels have been bought in the whole tree.
    pub(crate) fn price(&self, node: &Node, level: u8, points: u32) -> u64 {
        let level = u32::from(level.min(LEVELS));
        let Learning { level_percent, point_percent, .. } = &self.learning;
        let inflation = 100 + u128::from(point_percent.get()) * u128::from(points);
        (u128::from(node.base.get()) * u128::from(level_percent.get()).pow(level) * inflation
            / 100_u128.pow(level + 1)) as u64
    }
}

impl Camp {
    /// Every node of the tree, with its level.
    pub(crate) fn node_levels<'a>(&self, rules: &'a Rules) -> impl Iterator<Item = (&'a Node, u8)> {
        rules.tree.iter().flat_map(|(chain, nodes)| nodes.iter().zip(self.tree[chain.index()]))
    }

    /// The levels that have been bought in the whole tree.
    pub fn points(&self) -> u32 {
        self.tree.as_flattened().iter().map(|&level| u32::from(level)).sum()
    }

    /// The price of a node's next level, if it is open and has one.
    pub fn price(&self, rules: &Rules, chain: Chain, node: usize) -> Result<u64, Refusal> {
        let levels = self.tree[chain.index()];
        match *levels.get(node).ok_or(Refusal::NoPlace)? {
            _ if node > 0 && levels[node - 1] == 0 => Err(Refusal::Locked),
            LEVELS.. => Err(Refusal::Highest),
            level => Ok(rules.price(&rules.tree[chain][node], level, self.points())),
        }
    }

    /// The cheapest level that is open, and its price.
    pub(crate) fn cheapest(&self, rules: &Rules) -> Option<(u64, Chain, usize)> {
        let nodes = Chain::ALL.iter().flat_map(|&chain| (0..NODES).map(move |node| (chain, node)));
        nodes
            .filter_map(|(chain, node)| Some((self.price(rules, chain, node).ok()?, chain, node)))
            .min()
    }
}
