//! A metric with its labels, over the types of `prometheus_client`.

use std::collections::HashSet;
use std::fmt::Debug;
use std::sync::atomic::AtomicU64;

use parking_lot::Mutex;
use prometheus_client::encoding::EncodeMetric;
use prometheus_client::metrics::TypedMetric;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::{Family, MetricConstructor};
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

use crate::telemetry::CloudLabel;

const CLOUD: &str = "cloud";

pub type Counters = Labelled<Counter>;
pub type Gauges = Labelled<Gauge<f64, AtomicU64>>;
pub type Histograms = Labelled<Histogram, Buckets>;

type LabelNames = &'static [&'static str];
type Labels = Vec<(&'static str, String)>;

/// The series of one metric. `M` is the kind of metric, and `C` makes a new series of it.
pub struct Labelled<M, C = fn() -> M> {
    label_names: LabelNames,
    family: Family<Labels, M, C>,
    /// The series that have a `cloud` label, which the family has no way to list.
    of_clouds: Mutex<HashSet<Labels>>,
}

impl<M: Clone, C: MetricConstructor<M>> Labelled<M, C> {
    /// The series with these label values, in the order in which the names were declared. It is made if it is new.
    pub fn with(&self, values: &[&str]) -> M {
        self.in_cloud(&CloudLabel::NONE, values)
    }

    /// The same with the label `cloud`, if the cloud has one.
    pub fn in_cloud(&self, cloud: &CloudLabel, values: &[&str]) -> M {
        let mut labels: Labels =
            self.label_names.iter().zip(values).map(|(name, value)| (*name, value.to_string())).collect();
        if let Some(name) = cloud.name() {
            labels.push((CLOUD, name.to_owned()));
            self.of_clouds.lock().insert(labels.clone());
        }
        self.family.get_or_create_owned(&labels)
    }

    /// Removes the series of this cloud. Without a label, that is all of them.
    pub fn clear(&self, cloud: &CloudLabel) {
        let mut of_clouds = self.of_clouds.lock();
        let Some(name) = cloud.name() else {
            of_clouds.clear();
            return self.family.clear();
        };
        let label = (CLOUD, name.to_owned());
        for labels in of_clouds.extract_if(|labels| labels.contains(&label)) {
            self.family.remove(&labels);
        }
    }
}

#[derive(Clone, Debug)]
pub struct Buckets(&'static [f64]);

impl MetricConstructor<Histogram> for Buckets {
    fn new_metric(&self) -> Histogram {
        Histogram::new(self.0.iter().copied())
    }
}

/// What a metric was declared with, for the test that compares it with `docs/reference/metrics.md`.
#[cfg(test)]
pub struct Declaration {
    pub name: &'static str,
    pub kind: String,
    pub label_names: LabelNames,
    pub help: &'static str,
}

/// Makes metrics and adds them to one registry.
#[derive(Default)]
pub struct RegistryBuilder {
    pub registry: Registry,
    #[cfg(test)]
    pub declarations: Vec<Declaration>,
}

impl RegistryBuilder {
    /// The library appends `_total` to the name.
    pub fn counter(&mut self, name: &'static str, labels: LabelNames, help: &'static str) -> Counters {
        self.register(name, labels, help, Counter::default)
    }

    pub fn gauge(&mut self, name: &'static str, labels: LabelNames, help: &'static str) -> Gauges {
        self.register(name, labels, help, Gauge::default)
    }

    pub fn histogram(
        &mut self,
        name: &'static str,
        labels: LabelNames,
        buckets: &'static [f64],
        help: &'static str,
    ) -> Histograms {
        self.register(name, labels, help, Buckets(buckets))
    }

    fn register<M, C>(
        &mut self,
        name: &'static str,
        label_names: LabelNames,
        help: &'static str,
        constructor: C,
    ) -> Labelled<M, C>
    where
        M: EncodeMetric + TypedMetric + Debug + Send + Sync + 'static,
        C: MetricConstructor<M> + Clone + Send + Sync + 'static,
    {
        let family = Family::new_with_constructor(constructor);
        self.registry.register(name, help, family.clone());
        #[cfg(test)]
        self.declarations.push(Declaration { name, kind: M::TYPE.as_str().to_owned(), label_names, help });
        Labelled { label_names, family, of_clouds: Mutex::default() }
    }
}
