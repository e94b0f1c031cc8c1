function functions = with_functions(functions, chosen, optional)
    % WITH_FUNCTIONS  Checks a struct of the user's functions, and adds the OPTIONAL ones chosen.
    for name = optional(isfield(chosen, optional))
        if ~isempty(chosen.(name{1}))
            functions.(name{1}) = chosen.(name{1});
        end
    end
    for name = fieldnames(functions)'
        emuq.internal.callable(name{1}, functions.(name{1}));
    end
end
