"""A service that embeds texts, as it would be written for PyTorch: `uvicorn service:app --workers 2`."""

from fastapi import FastAPI
from sentence_transformers import SentenceTransformer

model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
app = FastAPI()


@app.post("/embed")
def embed(texts: list[str]) -> list[list[float]]:
    return model.encode(texts).tolist()
