//! Surfaces, and what two of them come to where they meet.

use std::collections::BTreeMap;
use std::sync::Arc;

use jostle2d_base::{Persist, Result, copied, persist, require};
use jostle2d_dynamics::{ContactMaterial, ContactSoftness};
use jostle2d_math::{Real, max};

/// A contact names its entry in sixteen bits.
const MOST_ENTRIES: usize = 65_000;

/// A shape's surface.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Material {
    /// Coulomb's coefficient against a surface like itself.
    pub(crate) friction: Real,
    /// The same at rest, if that is more.
    pub(crate) static_friction: Real,
    /// The torque that resists rolling, over the normal force and the radius.
    pub(crate) rolling_resistance: Real,
    /// The share of the speed of an impact that comes back.
    pub(crate) restitution: Real,
    /// Clockwise round the shape.
    pub(crate) surface_velocity: Real,
    /// From [`MaterialTable::intern`]. Zero is no name.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) name: u32,
}

persist!(Material { friction, static_friction, rolling_resistance, restitution, surface_velocity, name });

/// What two surfaces come to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Mixture {
    /// Coulomb's coefficient.
    pub(crate) friction: Real,
    /// The same at rest. It is no less.
    pub(crate) static_friction: Real,
    /// The torque that resists rolling, over the normal force and the radius.
    pub(crate) rolling_resistance: Real,
    /// The share of the speed of an impact that comes back.
    pub(crate) restitution: Real,
    /// The speed at which each surface carries the other clockwise round itself.
    pub(crate) surface_velocity: Real,
    /// An index into [`MaterialTable::softness`].
    pub(crate) softness: u16,
}

/// The names of materials, and the contact materials between them.
#[derive(Debug)]
pub(crate) struct MaterialTable {
    names: Vec<Arc<str>>,
    /// The maps are shared with snapshots, since copying one allocates.
    numbers: Arc<BTreeMap<Arc<str>, u32>>,
    /// Indices into `entries`, whose first is the default.
    pairs: Arc<BTreeMap<[u32; 2], usize>>,
    entries: Vec<ContactMaterial>,
    /// Rigid, then one for each entry.
    softness: Vec<ContactSoftness>,
}

copied!(MaterialTable { names, numbers, pairs, entries, softness });

impl Default for MaterialTable {
    fn default() -> Self {
        let (entries, softness) = (vec![ContactMaterial::new()], vec![ContactSoftness::RIGID; 2]);
        Self { names: Vec::new(), numbers: Arc::default(), pairs: Arc::default(), entries, softness }
    }
}

impl Persist for MaterialTable {
    fn save(&self, bytes: &mut Vec<u8>) {
        // In the order of their entries, which contacts refer to.
        let mut pairs: Vec<_> = self.pairs.iter().map(|(&pair, &index)| (index, pair)).collect();
        pairs.sort_unstable();
        let pairs: Vec<_> = pairs.into_iter().map(|(index, pair)| (pair, self.entries[index])).collect();
        (self.names.clone(), self.entries[0], pairs).save(bytes);
    }

    fn load(bytes: &mut &[u8]) -> Result<Self> {
        let (names, default, pairs) = <(Vec<String>, ContactMaterial, Vec<([u32; 2], ContactMaterial)>)>::load(bytes)?;
        require(pairs.len() <= MOST_ENTRIES, "contact materials", "must be no more than 65,000")?;
        let mut table = Self::default();
        let are_new = (1..).zip(&names).all(|(number, name)| table.intern(name) == number);
        for (pair, material) in pairs {
            let is_named = pair.iter().all(|&number| table.name(number).is_some());
            require(is_named, "a contact material", "must have names").and(material.check())?;
            Arc::make_mut(&mut table.pairs).insert(key(pair), table.entries.len());
            table.entries.push(material);
        }
        require(are_new, "materials", "must have different names").and(table.set(None, default)).map(|()| table)
    }
}

impl MaterialTable {
    /// The number for a name.
    pub(crate) fn intern(&mut self, name: &str) -> u32 {
        self.numbers.get(name).copied().unwrap_or_else(|| {
            let name = Arc::<str>::from(name);
            self.names.push(Arc::clone(&name));
            Arc::make_mut(&mut self.numbers).insert(name, self.names.len() as u32);
            self.names.len() as u32
        })
    }

    /// The name for a number.
    pub(crate) fn name(&self, number: u32) -> Option<&str> {
        self.names.get((number as usize).checked_sub(1)?).map(|name| &**name)
    }

    /// Sets the entry for two names, or with none the default, which fills in what entries leave out.
    pub(crate) fn set(&mut self, names: Option<[&str; 2]>, material: ContactMaterial) -> Result<()> {
        material.check()?;
        let has_room = self.pairs.len() < MOST_ENTRIES || self.get(names).is_some();
        require(has_room, "contact materials", "must be no more than 65,000")?;
        let index = names.map_or(0, |names| {
            let key = key(names.map(|name| self.intern(name)));
            *Arc::make_mut(&mut self.pairs).entry(key).or_insert(self.entries.len())
        });
        self.entries.resize(self.entries.len().max(index + 1), material);
        self.entries[index] = material;
        let default = self.entries[0];
        self.softness.resize(self.entries.len() + 1, ContactSoftness::RIGID);
        let affected = if index == 0 { 0..self.entries.len() } else { index..index + 1 };
        for (softness, entry) in self.softness[1..][affected.clone()].iter_mut().zip(&self.entries[affected]) {
            softness.normal = entry.softness.or(default.softness).unwrap_or_default();
            softness.friction = entry.friction_softness.or(default.friction_softness).unwrap_or_default();
        }
        Ok(())
    }

    /// The pairs of names that have entries.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = ([&str; 2], ContactMaterial)> {
        self.pairs
            .iter()
            .map(|(pair, &index)| (pair.map(|number| self.name(number).unwrap_or_default()), self.entries[index]))
    }

    /// The entry for two names, or with none the default.
    pub(crate) fn get(&self, names: Option<[&str; 2]>) -> Option<ContactMaterial> {
        let Some([a, b]) = names else { return Some(self.entries[0]) };
        self.pairs.get(&key([*self.numbers.get(a)?, *self.numbers.get(b)?])).map(|&index| self.entries[index])
    }

    /// What two surfaces come to.
    #[inline]
    pub(crate) fn mix(&self, a: &Material, b: &Material) -> Mixture {
        let index = self.pairs.get(&key([a.name, b.name])).copied().unwrap_or(0);
        let (entry, default) = (&self.entries[index], &self.entries[0]);
        let friction = entry.friction.or(default.friction).unwrap_or_else(|| (a.friction * b.friction).sqrt());
        let given_at_rest = entry.static_friction.or(entry.friction).or(default.static_friction).or(default.friction);
        let at_rest = |material: &Material| max(material.static_friction, material.friction);
        let rolling_resistance = entry.rolling_resistance.or(default.rolling_resistance);
        Mixture {
            friction,
            static_friction: max(given_at_rest.unwrap_or_else(|| (at_rest(a) * at_rest(b)).sqrt()), friction),
            rolling_resistance: rolling_resistance.unwrap_or(max(a.rolling_resistance, b.rolling_resistance)),
            restitution: entry.restitution.or(default.restitution).unwrap_or(max(a.restitution, b.restitution)),
            surface_velocity: (entry.surface_velocity.or(default.surface_velocity))
                .unwrap_or(a.surface_velocity + b.surface_velocity),
            softness: if self.softness[index + 1] == ContactSoftness::RIGID { 0 } else { index as u16 + 1 },
        }
    }

    /// What [`Mixture::softness`] refers to.
    pub(crate) fn softness(&self) -> &[ContactSoftness] {
        &self.softness
    }
}

#[inline]
fn key([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}
