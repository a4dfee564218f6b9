"""The sandbox for every computer: Pyodide under Deno."""
