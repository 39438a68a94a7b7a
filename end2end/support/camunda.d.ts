// The package has no types of its own. These are the parts that the tests use.
declare module "camunda-external-task-client-js" {
  export class Variables {
    get(name: string): unknown;
    set(name: string, value: unknown): this;
    setAll(values: Record<string, unknown>): this;
  }

  export class File {
    constructor(options: { localPath: string });
    content: Buffer;
    load(): Promise<this>;
  }

  export const BasicAuthInterceptor: new (credentials: { username: string; password: string }) => object;

  interface Task {
    retries: number | null;
    variables: Variables;
  }

  interface TaskService {
    complete(task: Task, variables?: Variables): Promise<unknown>;
    handleFailure(task: Task, failure: { errorMessage: string; retries: number; retryTimeout: number }): Promise<unknown>;
  }

  export class Client {
    constructor(options: { baseUrl: string; interceptors: object; interval: number; asyncResponseTimeout: number });
    subscribe(topic: string, handler: (job: { task: Task; taskService: TaskService }) => Promise<void>): void;
    stop(): void;
  }
}
