"""Keep a sliding window of attention keys, and cut a stream of audio into frames, with `TensorDeque`."""

import tinytensor as tt

heads, width, window = 2, 4, 6
keys = tt.TensorDeque(dim=1, maxlen=window)
keys.extend(tt.zeros(heads, 3, width))  # a prompt of three tokens
prompt = keys.view()
for step in range(1, 9):
    keys.append(tt.full((heads, width), float(step)))
print(keys, keys.view()[0, :, 0])
assert keys.view()[0, :, 0].tolist() == [3, 4, 5, 6, 7, 8]
assert tt.equal(prompt, tt.zeros(heads, 3, width))  # an earlier view keeps its values

audio = tt.TensorDeque()
for packet in tt.arange(14).split([3, 6, 1, 4]):
    audio.extend(packet)
    while len(audio) >= 4:
        print("frame:", audio.popleft(4).tolist())
