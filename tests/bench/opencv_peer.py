"""Under OpenCV 4, on one thread: CASCADE.xml PICTURES.npz prints boxes and seconds as JSON."""

import json
import sys
import time

import cv2
import numpy as np

cv2.setNumThreads(1)
cascade, pictures = cv2.CascadeClassifier(sys.argv[1]), list(np.load(sys.argv[2]).values())
start = time.process_time()
found = [cascade.detectMultiScale2(picture, 1.2, 3) for picture in pictures]
seconds = time.process_time() - start
boxes = [np.reshape(own, (-1, 4))[np.argsort(-np.ravel(counts))].tolist() for own, counts in found]
print(json.dumps({"version": cv2.__version__, "seconds": seconds, "boxes": boxes}))
