"""Help in keeping a knowledge base right: facts to add, and facts to look at again."""
