"""The field crew of the broadband order, on PyPI's Camunda client. It prints each job that it gets.

Usage: field_crew.py ENGINE_URL WORKER_ID TOKEN [TOPIC_TO_HANG_ON]
"""

import sys
import threading

from camunda.external_task.external_task import ExternalTask, TaskResult
from camunda.external_task.external_task_worker import ExternalTaskWorker

url, worker, token, *hang_on = sys.argv[1:]


def work(task: ExternalTask) -> TaskResult:
    topic = task.get_topic_name()
    print(topic, task.get_task_id(), flush=True)
    if topic in hang_on:
        threading.Event().wait()
    if topic == "telecom.install-line" and not task.get_variable("site_ready"):
        return task.bpmn_error("installation-failed", f"No duct at {task.get_variable('address')}")
    return task.complete()


config = {"auth_basic": {"username": worker, "password": token}, "lockDuration": 5000}
topics = ["telecom.dispatch-crew", "telecom.recall-crew", "telecom.install-line"]
ExternalTaskWorker(worker, url, config).subscribe(topics, work)
