def edit(path, removed, added):
    """Return the diff of one file in which some lines replace others."""
    lines = [*(f"-{line}" for line in removed), *(f"+{line}" for line in added)]
    hunk = f"@@ -1,{len(removed)} +1,{len(added)} @@\n" + "\n".join(lines)
    return f"diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}\n{hunk}\n"
