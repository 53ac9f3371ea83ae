"""What `utils.data` exports. It loads on first use."""

from tinytensor.utils._data import collating, datasets, loader, reading, samplers

EXPORTS = {
    name: getattr(module, name)
    for module, names in {
        datasets: "ChainDataset ConcatDataset Dataset IterableDataset StackDataset Subset TensorDataset random_split",
        samplers: "BatchSampler DistributedSampler RandomSampler Sampler SequentialSampler SubsetRandomSampler "
                  "WeightedRandomSampler",
        loader: "DataLoader",
        collating: "default_convert",
        reading: "get_worker_info",
    }.items()
    for name in names.split()
}
