//! Rules between pieces: seams that are sewn together must match in length, give or take a stated ease.

mod rule;

use imvar_api::{
    Figure, Harmless, Invariant, Metric, Metrics, Object, Result, Role, Scene, Setting, SettingKind, Settings, folded,
};
use rule::{Rule, Term};

const MISMATCH: Metric =
    Metric::new("seam_mismatch_mm", "mismatch", "mm").means("How far a rule is outside its ease; inside it, negative");
const UNRESOLVED: Metric = Metric::new("rule_unresolved", "rule that names what is not there", "")
    .of_scene()
    .means("1 if a rule names a piece or a seam that is not there");
const APPLIES: Metric = Metric::new("rule_applies", "rule that could be checked", "")
    .of_scene()
    .means("1 if the pattern has all that a rule names, else 0");

/// Rules that every pattern must meet.
const RULES: Setting =
    Setting::new("rules", SettingKind::List).means("Seams that must match, such as front.side = back.side");
/// Rules that are passed over in a pattern that lacks one of their pieces or all of their seams.
const WHERE_PRESENT: Setting = Setting::new("where_present", SettingKind::List)
    .means("Rules that are passed over in a pattern that lacks their pieces");

/// How far each rule is from being met. Inside its ease the number is negative: the room that is left.
#[derive(Debug, Default)]
pub(crate) struct SeamRules {
    /// Each with whether it must apply.
    rules: Vec<(Rule, bool)>,
}

impl Invariant for SeamRules {
    const NAME: &str = "seam-rules";
    const ABOUT: &str = "Seams that must match in length";
    const METRICS: &[Metric] = &[MISMATCH, UNRESOLVED, APPLIES];
    const FOLLOWS_INK: bool = true;
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;
    const SETTINGS: &[Setting] = &[RULES, WHERE_PRESENT];

    fn configure(&mut self, settings: &Settings) -> Result<()> {
        for (setting, is_required) in [(RULES, true), (WHERE_PRESENT, false)] {
            for text in settings.list(setting) {
                self.rules.push((text.parse().map_err(|why| format!("in the rule \"{text}\", {why}"))?, is_required));
            }
        }
        Ok(())
    }

    fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
        let mut sizes: Vec<_> = scene.objects().map(|object| object.layer()).collect();
        sizes.sort_unstable();
        sizes.dedup();
        for size in sizes {
            let pieces: Vec<_> = scene.objects().filter(|object| object.layer() == size).collect();
            for (rule, is_required) in &self.rules {
                let checked = (*is_required || is_present(rule, &pieces)).then(|| check(rule, &pieces, out));
                out.total(APPLIES, f64::from(checked == Some(Ok(())))).part(&rule.text);
                if let Some(Err(why)) = checked {
                    out.total(UNRESOLVED, 1.0)
                        .part(&rule.text)
                        .phrase("rule \"{}\" cannot be checked: {}", &[&rule.text, &why]);
                }
            }
        }
        Ok(())
    }
}

fn check(rule: &Rule, pieces: &[Object], out: &mut Metrics) -> std::result::Result<(), String> {
    /// Less is written as 0.
    const ROUNDING_MM: f64 = 0.005;
    let sum = |terms: &[Term]| terms.iter().map(|term| length(term, pieces)).sum::<std::result::Result<f64, _>>();
    let (left, right) = (sum(&rule.left)?, sum(&rule.right)?);
    let ([least, most], ease) = (rule.ease.map(|bound| bound.in_mm(right)), left - right);

    let names = |terms: &[Term]| terms.iter().map(Term::to_string).collect::<Vec<_>>().join(" + ");
    let wanted = match (least, most) {
        (0.0, 0.0) => "they should match".to_owned(),
        _ => format!("the ease should be {} to {}", Figure(least), Figure(most)),
    };
    let [way, kind] = [-ROUNDING_MM, least].map(|bound| if ease < bound { "shorter" } else { "longer" });
    let ([left, right], by) = ([names(&rule.left), names(&rule.right)], Figure(ease.abs()));

    let piece = find(&rule.left[0], pieces)?;
    let mut annotation = out.record(piece, MISMATCH, (least - ease).max(ease - most));
    annotation.part(&rule.text).kind(kind).phrase("{} is {} mm {} than {}; {}", &[&left, &by, &way, &right, &wanted]);
    if let Some(mut points) = seams(&rule.left[0], piece).next().map(|seam| seam.points())
        && let (Some(before), Some(after)) = (points.clone().nth((points.len() - 1) / 2), points.nth(points.len() / 2))
    {
        annotation.at(before.midpoint(after));
    }
    Ok(())
}

fn is_present(rule: &Rule, pieces: &[Object]) -> bool {
    let mut terms = rule.left.iter().chain(&rule.right);
    terms.clone().all(|term| find(term, pieces).is_ok()) && terms.any(|term| length(term, pieces).is_ok())
}

fn length(term: &Term, pieces: &[Object]) -> std::result::Result<f64, String> {
    let piece = find(term, pieces)?;
    let length = seams(term, piece).map(|seam| seam.length()).reduce(|a, b| a + b).ok_or_else(|| {
        let known: Vec<_> = piece.paths_of(Role::SEAM).map(|seam| seam.label()).collect();
        format!("{} has no seam \"{}\", only {}", piece.name(), term.seam, known.join(", "))
    })?;
    Ok(term.factor * length)
}

fn find<'s>(term: &Term, pieces: &[Object<'s>]) -> std::result::Result<Object<'s>, String> {
    let is_labelled = |object: &&Object| object.piece().label().is_some_and(|label| same(label, &term.piece));
    let found =
        pieces.iter().find(|object| same(object.name(), &term.piece)).or_else(|| pieces.iter().find(is_labelled));
    found.copied().ok_or_else(|| {
        let known: Vec<_> = pieces.iter().map(Object::name).collect();
        format!("there is no piece \"{}\", only {}", term.piece, known.join(", "))
    })
}

fn seams<'s>(term: &Term, piece: Object<'s>) -> impl Iterator<Item = imvar_api::Path<'s>> {
    piece.paths_of(Role::SEAM).filter(|seam| same(seam.label(), &term.seam))
}

/// Names are the same whatever their case, spaces and punctuation.
fn same(a: &str, b: &str) -> bool {
    folded(a) == folded(b)
}

#[cfg(test)]
mod tests {
    use imvar_api::testing::{Recorded, measure};
    use imvar_api::{SceneBuilder, Space};

    use super::*;

    fn checked(setting: &str, rule: &str) -> Recorded {
        let mut scene = SceneBuilder::new(Space::PLANE, "test");
        let pieces: [(_, &[_]); 3] = [
            ("Front", &[("armhole", 200.0), ("waist", 90.0), ("waist", 110.0)]),
            ("Back", &[("armhole", 220.0)]),
            ("Top sleeve", &[("cap", 450.0)]),
        ];
        for (name, seams) in pieces {
            let mut piece = scene.object(name);
            for &(label, length) in seams {
                piece.path(Role::SEAM, [(0.0, 0.0), (length, 0.0)]).label(label);
            }
        }
        let mut plugin = SeamRules::default();
        plugin.configure(&Settings::default().with(setting, rule)).unwrap();
        measure(&plugin, &scene.finish()).unwrap()
    }

    #[test]
    fn gives_the_excess_past_the_ease_or_the_room_inside_it() {
        let tight = checked("rules", "top sleeve.cap = front.armhole + back.armhole, ease 10 to 25");
        assert_eq!(tight.values(MISMATCH), [5.0]);
        assert_eq!(tight.each(MISMATCH, |reading| reading.kind()), [Some("longer")]);
        assert_eq!(checked("rules", "TOP_SLEEVE.cap = 2 * front.armhole, ease 10% to 20%").values(MISMATCH), [-10.0]);
    }

    #[test]
    fn stretches_of_one_name_add_up() {
        assert_eq!(checked("rules", "front.waist = front.armhole").values(MISMATCH), [0.0]);
    }

    #[test]
    fn a_rule_that_cannot_be_checked_is_named() {
        for setting in ["rules", "where_present"] {
            let recorded = checked(setting, "back.side = front.waist");
            assert_eq!(recorded.each(UNRESOLVED, |reading| reading.part()), [Some("back.side = front.waist")]);
        }

        assert!(checked("where_present", "collar.neck = front.waist").values(UNRESOLVED).is_empty());
    }
}
