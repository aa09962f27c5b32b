/* Forks while an engine or a prover is open, and again once it is closed, and prints what each
 * child and the parent then do. Its arguments are a backend and a table of four points on
 * BLS12-381, or a backend, a zkey, its wtns and the two files of a proof. */

#define _DEFAULT_SOURCE

#include <optimsm.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static optimsm_message message;
static optimsm_engine* engine;
static optimsm_groth16* prover;

static void expect(optimsm_status status) {
  if (status == OPTIMSM_OK) return;
  fprintf(stderr, "%s\n", message.text);
  exit(1);
}

static void open_key(const char* backend, char** paths) {
  const optimsm_options options = {
      .size = sizeof options, .backend = backend, .flags = OPTIMSM_VERIFY};
  expect(paths[1] == NULL ? optimsm_engine_load(paths[0], &options, &engine, &message)
                          : optimsm_groth16_load(paths[0], &options, &prover, &message));
}

static void use_key(char** paths) {
  const unsigned char values[] = {1, 2, 3, 4};
  const optimsm_scalars scalars = {.data = values, .count = sizeof values, .width = 1};
  unsigned char sum[96];
  expect(engine != NULL
             ? optimsm_msm(engine, &scalars, 1, "xy", 0, sum, sizeof sum, &message)
             : optimsm_groth16_prove_files(prover, paths[1], paths[2], paths[3], NULL, &message));
  puts("verified");
}

static void close_key(void) {
  optimsm_engine_free(engine);
  optimsm_groth16_free(prover);
  engine = NULL;
  prover = NULL;
}

static void first_handler(void) { puts("first handler"); }
static void childs_handler(void) { puts("child's handler"); }

static void fork_and_wait(int closes) {
  int status = 0;
  fflush(stdout);
  if (fork() == 0) {
    alarm(60); /* only so that a child that hangs fails its test */
    atexit(childs_handler);
    if (closes) close_key();
    exit(7);
  }
  wait(&status);
  printf("status %d\n", WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status));
}

int main(int count, char** words) {
  if (count != 3 && count != 6) return 2;
  char** paths = words + 2;
  atexit(first_handler); /* before any plugin loads, so it runs after their handlers */
  open_key(words[1], paths);
  use_key(paths);
  fork_and_wait(0);
  fork_and_wait(1);
  use_key(paths);
  close_key();
  fork_and_wait(0);
  return 0;
}
