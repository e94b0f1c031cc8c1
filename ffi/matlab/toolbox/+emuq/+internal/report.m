function result = report(message, columns, figures)
    % REPORT  An object that prints as a message and a table, and has some figures of its own.
    fields = struct('kind', 'report', 'message', message, 'table', columns);
    result = emuq_object(emuq.internal.merged(fields, figures));
end
