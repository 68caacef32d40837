use jostle2d_base::persist;

/// Says which shapes may collide: two do when each one's group has a bit in the other's mask.
///
/// ```
/// use jostle2d_collision::Filter;
///
/// const GROUND: u32 = 1;
/// const PLAYERS: u32 = 2;
/// let player = Filter::new(PLAYERS, GROUND);
/// assert!(player.collides_with(Filter::default()) && !player.collides_with(player));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Filter {
    group: u32,
    mask: u32,
    team: i32,
}

persist!(Filter { group, mask, team });

impl Default for Filter {
    /// In group 1, and colliding with every group.
    fn default() -> Self {
        Self::new(1, u32::MAX)
    }
}

impl Filter {
    /// A member of the groups in `group`, which collides with those in `mask`.
    pub const fn new(group: u32, mask: u32) -> Self {
        Self { group, mask, team: 0 }
    }

    /// This filter in a team, which overrules groups and masks. Two shapes of one positive team always collide, and
    /// two of one negative team never do. Zero, the default, is no team.
    #[must_use]
    pub const fn with_team(self, team: i32) -> Self {
        Self { team, ..self }
    }

    /// See [`Filter::with_team`].
    pub const fn team(self) -> i32 {
        self.team
    }

    /// The groups that the shape is in, a bit each.
    pub const fn group(self) -> u32 {
        self.group
    }

    /// The groups that the shape collides with, a bit each.
    pub const fn mask(self) -> u32 {
        self.mask
    }

    /// Whether shapes with these filters collide.
    #[inline]
    pub const fn collides_with(self, other: Self) -> bool {
        if self.team == other.team && self.team != 0 {
            return self.team > 0;
        }
        (self.group & other.mask != 0) & (other.group & self.mask != 0)
    }
}
